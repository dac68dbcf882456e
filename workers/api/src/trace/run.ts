import { describeUserAgent } from "@selvedge/analytics";
import { bodyText } from "@selvedge/attack-score";
import { DEFAULT_POOL } from "@selvedge/config";
import { cacheSettingsOf, developmentMode, impersonalHeaders } from "@selvedge/contract/cache";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import type { TraceOutcome } from "@selvedge/contract/trace";
import { admit, customKey, exemptionOf, keyedUrl, withoutCredentials } from "@selvedge/http-cache";
import {
  type Answer,
  applyCustomRules,
  arrive,
  type Decision,
  decide,
  editHeaders,
  exceptedFields,
  Facts,
  finish,
  firewallRules,
  type HeaderEdit,
  type Plan,
  type ReadyRule,
  rateLimits,
} from "@selvedge/rules";
import { scorer } from "../score/scorer.ts";
import { exchangeOf, type Sample } from "./sample.ts";

type Exchange = ReturnType<typeof exchangeOf>;

export interface Run {
  outcome: TraceOutcome;
  matched: ReadyRule[];
}

/** Takes a request through the functions that the gateway calls, and counts and sends nothing. */
export async function run(plan: Plan, zone: ZoneSnapshot, sample: Sample): Promise<Run> {
  const exchange = exchangeOf(sample);
  const matched: ReadyRule[] = [];

  function end(facts: Facts, outcome: TraceOutcome, headers = new Headers()): Run {
    const response = { status: outcome.status_code, headers };
    const finished = finish(plan, facts, response, outcome.answered_by === "origin");
    const status_code = finished.error?.status ?? outcome.status_code;
    return {
      outcome: { ...outcome, status_code, response_headers: edited(headers, finished.edits) },
      matched: [...matched, ...finished.matched],
    };
  }

  const asked = { ...exchange.facts, impersonalHeaders: zone.read(impersonalHeaders) };
  const arrival = arrive(plan, new Facts(asked));
  matched.push(...arrival.matched);
  if (arrival.answer) return end(arrival.facts, outcomeOf(arrival.answer));

  const facts = await inspect(plan, exchange.request, arrival.facts);
  const custom = plan.rulesOf(firewallRules);
  const verdict = applyCustomRules(facts, custom, () => sample.context.skip_challenge);
  matched.push(...custom.filter(({ rule }) => verdict.matched.includes(rule)));
  const { endedBy } = verdict;
  if (endedBy) {
    const outcome = { answered_by: "firewall", status_code: 403 } as const;
    if (endedBy.action !== "block") return { outcome, matched };
    const { status_code } = endedBy.action_parameters?.response ?? outcome;
    return end(facts, { ...outcome, status_code });
  }
  const limits = verdict.skipsRateLimits ? [] : plan.rulesOf(rateLimits);
  matched.push(...limits.filter(({ matches }) => matches(facts)));

  const decision = decide(plan, facts);
  matched.push(...decision.matched);
  if (decision.answer) return end(facts, outcomeOf(decision.answer));
  const outcome: TraceOutcome = {
    answered_by: "origin",
    status_code: exchange.response.status,
    url: facts.request.url.href,
    origin: decision.pool ?? DEFAULT_POOL,
    host_header: decision.host,
    settings: decision.settings,
    request_headers: edited(exchange.request.headers, decision.requestHeaders ?? []),
    ...caching(zone.overriding(decision.settings), decision, facts, exchange),
  };
  return end(facts, outcome, exchange.response.headers);
}

async function inspect(plan: Plan, request: Request, unscored: Facts): Promise<Facts> {
  const { url, rawUrl = url } = unscored.request;
  const read = { ...unscored.request, body: await bodyText(request) };
  const excepted = exceptedFields(new Facts(read), plan.rulesOf(firewallRules));
  const scores = await scorer().scoreRequest(request, rawUrl, excepted);
  return new Facts({ ...read, scores });
}

function outcomeOf({ status, location }: Answer): TraceOutcome {
  return { answered_by: location ? "redirect" : "rules", status_code: status, location };
}

function edited(original: Headers, edits: readonly HeaderEdit[]) {
  if (edits.length === 0) return undefined;
  const headers = new Headers(original);
  editHeaders(headers, edits);
  return Object.fromEntries(edits.map(({ name }) => [name, headers.get(name)]));
}

function caching(
  zone: ZoneSnapshot,
  { cache: overrides = {}, pool = DEFAULT_POOL, host, variant }: Decision,
  { request: { url, headers, country } }: Facts,
  { request, response }: Exchange,
): Partial<TraceOutcome> {
  const exemption = exemptionOf(request, overrides, zone.read(developmentMode) === "on");
  if (exemption) return { uncached_because: exemption };

  const policy = { settings: cacheSettingsOf(zone), overrides, now: Date.now };
  const deviceType = () => describeUserAgent(headers.get("user-agent")).device;
  const custom = customKey(policy, url, headers, { deviceType, country });
  const key = [pool, host, keyedUrl(policy, url), variant.trim(), custom];
  // Such a rule stores the response to a stranger's request, never to the visitor's.
  const asked = overrides.confirm_public ? withoutCredentials(policy, headers, []) : headers;
  const { stored, refusal } = admit(policy, {
    request: { url, headers: asked },
    response,
    requestedAt: Date.now(),
  });
  return {
    cache_key: key.filter(Boolean).join(" "),
    cache_ttl: stored?.ttl,
    uncached_because: refusal,
  };
}
