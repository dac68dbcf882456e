export { ConfigError, parseConfig } from "./parse.ts";
export { type Config, configSchema } from "./schema.ts";
export { readSecret, secretBinding, secretNames } from "./secrets.ts";
export {
  type ApiConfig,
  OWN_API,
  perUserUpstreams,
  type UpstreamConfig,
  userSecret,
} from "./sections/codemode.ts";
export * from "./sections/origins.ts";
export type { TlsConfig } from "./sections/server.ts";
export { REGIONS, type Region } from "./sections/tiers.ts";
export { deployedNamesOf, hasOriginsInZone, isListed, siteNamesOf } from "./site.ts";
export { type ConfigEnv, configOf, isLocal, nearHome } from "./worker.ts";
