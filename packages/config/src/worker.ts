import { parseConfig } from "./parse.ts";
import type { Config } from "./schema.ts";

export interface ConfigEnv {
  /** `selvedge.toml` as a JSON variable. */
  CONFIG?: object;
  /** The origin alone, for running or deploying with wrangler directly. */
  ORIGIN?: string;
  /** Set by `selvedge start`, and absent on Cloudflare. */
  RUNTIME?: "local";
}

let parsed: Config | undefined;

/** The configuration, parsed once for each isolate. */
export function configOf(env: ConfigEnv): Config {
  parsed ??= parseConfig({ origin: env.ORIGIN, ...env.CONFIG }, "CONFIG");
  return parsed;
}

export function isLocal(env: ConfigEnv): boolean {
  return env.RUNTIME === "local";
}

/** A Durable Object stays where it was first asked for: `env.ZONE.getByName("zone", nearHome(env))`. */
export function nearHome(env: ConfigEnv) {
  return { locationHint: configOf(env).deploy.region };
}
