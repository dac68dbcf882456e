import type { Policy } from "@selvedge/rate-limit";
import { z } from "zod";
import type { Filter } from "../compile/compile.ts";
import { formatIp, networkOf, parseIp } from "../match/ip.ts";
import type { Evaluate, Facts } from "../request/facts.ts";
import type { Path, RuleCompiler } from "./compiler.ts";
import { definePhase } from "./define.ts";
import { block, challenge, jsChallenge, log, managedChallenge } from "./firewall.ts";

/** Seconds in a rate limit's period or mitigation. Bounds how long its counters are stored. */
export const MAX_RATE_SECONDS = 86_400;
/** Characteristics of one rate limit; each is read on every matching request. */
export const MAX_CHARACTERISTICS = 8;
/** One IPv6 subscriber holds a whole /64, so its addresses share a counter. */
const IPV6_CLIENT_BITS = 64;

const ratelimit = z
  .strictObject(
    {
      characteristics: z
        .array(z.string())
        .min(1)
        .max(MAX_CHARACTERISTICS)
        .describe('What shares a counter, such as ["ip.src"]'),
      period: z.int().min(1).max(MAX_RATE_SECONDS).describe("Seconds"),
      requests_per_period: z.int().min(1).optional(),
      mitigation_timeout: z
        .int()
        .min(0)
        .max(MAX_RATE_SECONDS)
        .optional()
        .describe("Seconds to keep acting once the limit is passed; 0 acts on the excess only"),
      counting_expression: z
        .string()
        .optional()
        .describe("What counts, if not `expression`; may read http.response.*"),
      requests_to_origin: z.boolean().optional().describe("Leave cache hits uncounted"),
      score_per_period: z.int().min(1).optional(),
      score_response_header_name: z
        .string()
        .regex(/^[\w-]{1,128}$/, "Not a header name")
        .optional(),
    },
    { error: ({ input }) => (input === undefined ? "Required" : undefined) },
  )
  .refine((limit) => !limit.requests_per_period !== !limit.score_per_period, {
    path: ["requests_per_period"],
    message: "Give either requests_per_period or score_per_period",
  })
  .refine((limit) => !limit.score_per_period === !limit.score_response_header_name, {
    path: ["score_response_header_name"],
    message: "score_per_period and score_response_header_name go together",
  });

export type RateLimit = z.infer<typeof ratelimit>;

export interface CompiledLimit {
  readonly settings: RateLimit;
  readonly policy: Policy;
  /** The values of the characteristics, as one string. */
  readonly identify: (facts: Facts) => string;
  /** Which requests count, if not those that the rule matches. */
  readonly counts?: Filter["matches"];
  /** Whether a request can be counted only once it is answered. */
  readonly countsResponses: boolean;
}

export const rateLimits = definePhase({
  name: "http_ratelimit",
  number: 2,
  area: "firewall",
  title: "Rate limits",
  noun: "rate limit",
  description:
    "Limit sign-ins, searches, or whatever else costs your origin most. A client over a limit gets 429, with the time to try again, or a challenge.",
  actions: [
    block.extend({ ratelimit }),
    managedChallenge.extend({ ratelimit }),
    jsChallenge.extend({ ratelimit }),
    challenge.extend({ ratelimit }),
    log.extend({ ratelimit }),
  ],
  templates: [
    {
      description: "Slow down sign-ins",
      expression: 'http.request.uri.path eq "/login"',
      action: "block",
      ratelimit: {
        characteristics: ["ip.src"],
        period: 60,
        requests_per_period: 10,
        mitigation_timeout: 60,
      },
    },
  ],
  compile: (rule, compiler) => ({
    limit: compileLimit(rule.ratelimit, compiler),
    seesEveryRequest: Boolean(rule.ratelimit.counting_expression),
  }),
});

/** What counts as one client: an IPv4 address, or an IPv6 network such as `2001:db8::/64`. */
export function clientNetwork(address: string): string {
  const ip = parseIp(address);
  const network = ip ? formatIp(networkOf(ip, 32, IPV6_CLIENT_BITS)) : address;
  return network.includes(":") ? `${network}/${IPV6_CLIENT_BITS}` : network;
}

function compileLimit(settings: RateLimit, compiler: RuleCompiler): CompiledLimit {
  const { counting_expression: source, period, mitigation_timeout = 0 } = settings;
  const counting = source
    ? compiler.filter(source, ["ratelimit", "counting_expression"], { response: true })
    : undefined;
  const characteristics = settings.characteristics.map((characteristic, index) =>
    compileCharacteristic(characteristic, ["ratelimit", "characteristics", index], compiler),
  );
  const readsResponse = [...(counting?.fields ?? [])].some((name) => name.startsWith("http.resp"));

  return {
    settings,
    policy: {
      limit: settings.requests_per_period ?? settings.score_per_period ?? 0,
      periodMs: period * 1000,
      mitigationMs: mitigation_timeout * 1000,
    },
    identify: (facts) => JSON.stringify(characteristics.map((evaluate) => evaluate(facts))),
    counts: counting?.matches,
    countsResponses: Boolean(
      readsResponse || settings.requests_to_origin || settings.score_per_period,
    ),
  };
}

function compileCharacteristic(source: string, path: Path, compiler: RuleCompiler): Evaluate {
  // Cloudflare demands this one because it counts per data centre. Counters here are global.
  if (source === "cf.colo.id") return () => true;
  const { evaluate } = compiler.value(source, path);
  if (source.trim() !== "ip.src") return evaluate;
  return (facts) => {
    const ip = evaluate(facts);
    return typeof ip === "string" ? networkOf(ip, 32, IPV6_CLIENT_BITS) : undefined;
  };
}
