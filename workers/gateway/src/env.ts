import type { ConfigEnv } from "@selvedge/config";
import type { AnalyticsService } from "@selvedge/contract/analytics";
import type { ApiService } from "@selvedge/contract/api";
import type { ImagesService } from "@selvedge/contract/images";
import type { MatcherService } from "@selvedge/contract/matcher";
import type { HttpService } from "@selvedge/contract/service";
import type { SpeedtestService } from "@selvedge/contract/speed";
import type { Supervisor } from "@selvedge/contract/supervisor";

/** The bindings of `wrangler.toml`. A stage that owns a binding adds it by module augmentation. */
export interface Env extends ConfigEnv {
  API: ApiService;
  MCP: HttpService;
  IMAGES: ImagesService;
  ANALYTICS: AnalyticsService;
  MATCHER: MatcherService;
  SPEEDTEST: SpeedtestService;
  UPPER_TIER: DurableObjectNamespace;
  SUPERVISOR?: Supervisor;
  /** Only under `selvedge start`: reaches an origin on a connection of its own. */
  ORIGIN_RELAY?: Fetcher;
  /** Likewise: the cache's folder, and the process that writes to it. */
  CACHE_FILES?: Fetcher;
  CACHE_KEEPER?: Fetcher;
}
