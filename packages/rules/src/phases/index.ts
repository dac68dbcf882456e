import { z } from "zod";
import { bulkRedirects } from "./bulk-redirects.ts";
import { cacheRules } from "./cache.ts";
import { configRules } from "./config.ts";
import type { Identity } from "./define.ts";
import { errorPages } from "./errors.ts";
import { firewallRules } from "./firewall.ts";
import { requestHeaderRules, responseHeaderRules } from "./headers.ts";
import { originRules } from "./origin.ts";
import { rateLimits } from "./rate-limits.ts";
import { redirects } from "./redirects.ts";
import { rewrites } from "./rewrites.ts";

/** Every phase, in Cloudflare's order of execution. */
export const PHASES = [
  redirects,
  rewrites,
  configRules,
  originRules,
  firewallRules,
  rateLimits,
  bulkRedirects,
  requestHeaderRules,
  cacheRules,
  errorPages,
  responseHeaderRules,
] as const;

export type AnyPhase = (typeof PHASES)[number];
export type Phase = AnyPhase["name"];

/** A rule as it is written, and as it is stored: of one phase, or of any. */
export type RuleInput<P extends AnyPhase = AnyPhase> = z.infer<P["schema"]>;
export type Rule<P extends AnyPhase = AnyPhase> = RuleInput<P> & Identity;

const NAMES = PHASES.map(({ name }) => name);

export const phaseSchema = z.enum(NAMES, {
  error: ({ input }) =>
    `${input ? `The phase ${JSON.stringify(input)} is not supported` : "Required"}; use ${NAMES.join(", ")}`,
});

/** A stored ruleset can be of a phase that this release does not know. */
export function isPhase(name: string): name is Phase {
  return (NAMES as string[]).includes(name);
}

export function phaseNamed(name: Phase): AnyPhase {
  return PHASES[NAMES.indexOf(name)] as AnyPhase;
}
