import type { ConfigEnv } from "@selvedge/config";
import type { AnalyticsService } from "@selvedge/contract/analytics";
import type { ImagesService } from "@selvedge/contract/images";
import type { MatcherService } from "@selvedge/contract/matcher";
import type { Analyzer } from "@selvedge/contract/page-speed";
import type { Supervisor } from "@selvedge/contract/supervisor";
import type { AgentState } from "./agents/state.ts";
import type { AuditLog } from "./audit/object.ts";
import type { Lists } from "./lists/object.ts";
import type { Zone } from "./zone/object.ts";
import type { ZoneRelay } from "./zone/relay.ts";

export interface Env extends ConfigEnv {
  /** The admin token. With none set, only stored tokens are accepted. */
  SELVEDGE_TOKEN?: string;
  SUPERVISOR?: Supervisor;
  /** On Cloudflare alone. `deploy` adds it once the gateway, which binds to the API, is there. */
  GATEWAY?: Analyzer;
  ZONE: DurableObjectNamespace<Zone>;
  ZONE_RELAY: DurableObjectNamespace<ZoneRelay>;
  AUDIT_LOG: DurableObjectNamespace<AuditLog>;
  LISTS: DurableObjectNamespace<Lists>;
  AGENT_STATE: DurableObjectNamespace<AgentState>;
  PUBLISHED: KVNamespace;
  DASHBOARD: Fetcher;
  ANALYTICS: AnalyticsService;
  IMAGES: ImagesService;
  MATCHER: MatcherService;
}
