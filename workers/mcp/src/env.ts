import type { Sandbox } from "@selvedge/codemode/protocol";
import type { ConfigEnv } from "@selvedge/config";
import type { ApiService } from "@selvedge/contract/api";
import type { SandboxService } from "@selvedge/contract/sandbox";

export interface Env extends ConfigEnv {
  API: ApiService;
  SANDBOX: SandboxService & Sandbox;
  [spare: `SPARE_SANDBOX_${number}`]: Sandbox | undefined;
  OAUTH_KV: KVNamespace;
  SPECS: Fetcher;
}
