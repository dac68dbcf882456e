import { DurableObject } from "cloudflare:workers";
import { configOf, mainOriginOf, REGIONS } from "@selvedge/config";
import { cacheSettingsOf } from "@selvedge/contract/cache";
import { decisionFor } from "@selvedge/http-cache";
import { type Invalidation, respond } from "@selvedge/http-cache/engine";
import { withDeadline } from "@selvedge/platform";
import { ignore } from "@selvedge/platform/streams";
import { cacheOf } from "../cache.ts";
import type { Env } from "../env.ts";
import { answerLowerTier } from "../pipeline.ts";
import { Trace } from "../trace.ts";
import { zoneAtLeast } from "../zone/sync.ts";
import { SURVEY_EVERY_MS, shardIn } from "./placement.ts";
import { decode, encode, type Question, TIER_HEADER } from "./protocol.ts";

const PROBES = 3;
const PROBE_TIMEOUT_MS = 3000;
const WITHOUT_ORIGIN = new Set(["hit", "updating"]);

/**
 * One shard of the upper cache tier: the gateway's own cache and origin code, in one isolate near
 * the origin. It keeps nothing in its own storage.
 */
export class UpperTier extends DurableObject<Env> {
  #surveyedAt = 0;

  override async fetch(request: Request): Promise<Response> {
    const { env, ctx } = this;
    const {
      url,
      client,
      route: sent,
      revision,
      derivedKey,
    } = decode<Question>(request.headers) as Question;
    const zone = await zoneAtLeast(env, ctx, revision);
    // With no report, the data centre goes to the origin itself.
    if (zone.revision < revision) return new Response(null, { status: 503 });

    const trace = new Trace();
    const route = { ...sent, url: new URL(sent.url) };
    const visit = {
      ...{ request, url: new URL(url), arrived: Date.now(), client, zone, trace },
      ...{ config: configOf(env), env, ctx, isUpperTier: true },
    };
    const result = await answerLowerTier(visit, route, derivedKey);
    if (!result) return new Response(null, { status: 503 });

    const { answer, madeFrom } = result;
    const { head, body, entry, reason, failure } = answer;
    if (request.headers.has("range")) await body.measure?.();
    const report = {
      isHit: WITHOUT_ORIGIN.has(decisionFor(reason).status),
      freshFor: entry && (entry.response.expiresAt - Date.now()) / 1000,
      madeFrom: entry?.madeFrom ?? madeFrom,
      failure,
      originServer: trace.seen.originServer,
    };
    head.headers.set(TIER_HEADER, encode(report));
    const policy = {
      settings: cacheSettingsOf(zone),
      overrides: route.cache,
      now: () => Date.now(),
    };
    return respond(policy, request, answer, "lower tier");
  }

  ping(): void {}

  async invalidate({ host, keys, marks }: Invalidation): Promise<void> {
    const { env } = this;
    const cache = cacheOf({ env, config: configOf(env), isUpperTier: true });
    // By this tier's own clock, which is the one that its entries carry.
    await cache.invalidate({ host, keys, marks: marks.map(([name]) => [name, cache.changeTime]) });
  }

  async survey(site: string): Promise<void> {
    if (Date.now() - this.#surveyedAt < SURVEY_EVERY_MS / 2) return;
    this.#surveyedAt = Date.now();
    const results = await Promise.all(
      REGIONS.map(async (region) => {
        const probed = shardIn(this.env, region, 0).probe(site);
        const ms = await withDeadline(probed, (PROBES + 1) * PROBE_TIMEOUT_MS).catch(ignore);
        return typeof ms === "number" ? [[region, ms] as const] : [];
      }),
    );
    await this.env.API.recordTierSurvey(Object.fromEntries(results.flat()));
  }

  /** The least of a few round trips, as the first also opens the connection. */
  async probe(site: string): Promise<number | undefined> {
    const url = new URL("/robots.txt", mainOriginOf(configOf(this.env)) ?? site);
    const times: number[] = [];
    for (let probe = 0; probe < PROBES; probe++) {
      const started = Date.now();
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      const init = { method: "HEAD", redirect: "manual", cache: "no-store", signal } as const;
      const response = await fetch(url, init).catch(ignore);
      if (response && response.status < 500) times.push(Date.now() - started);
    }
    return times.length > 0 ? Math.min(...times) : undefined;
  }
}
