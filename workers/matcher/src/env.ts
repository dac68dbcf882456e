import type { ConfigEnv } from "@selvedge/config";
import type { Catalog } from "./catalog.ts";
import type { Shard } from "./shard.ts";

export interface Env extends ConfigEnv {
  CATALOG: DurableObjectNamespace<Catalog>;
  SHARD: DurableObjectNamespace<Shard>;
}
