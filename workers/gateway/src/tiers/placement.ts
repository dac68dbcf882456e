import { isLocal, type Region } from "@selvedge/config";
import { tieredCaching, tierPlacement } from "@selvedge/contract/tiers";
import { hashOf } from "@selvedge/platform/hash";
import { ignore } from "@selvedge/platform/streams";
import type { Env } from "../env.ts";
import type { Visit } from "../visit.ts";
import type { UpperTierStub } from "./protocol.ts";

export const SURVEY_EVERY_MS = 3_600_000;
/** How often one isolate asks for a survey that is overdue. */
const REMIND_EVERY_MS = 600_000;

let remindedAt = 0;

export function shardIn(env: Env, region: Region, shard: number): UpperTierStub {
  return env.UPPER_TIER.getByName(`${region}-${shard}`, {
    locationHint: region,
  }) as unknown as UpperTierStub;
}

/** The upper tier's region, if this visit should use one. */
export function regionOf({ env, config, zone, ctx, url, isUpperTier }: Visit): Region | undefined {
  // One server has one cache, which is already beside the origin.
  if (isUpperTier || isLocal(env) || zone.read(tieredCaching) === "off") return undefined;
  if (config.tiered_cache.region) return config.tiered_cache.region;

  const { region, surveyedAt } = zone.read(tierPlacement);
  const now = Date.now();
  if (now - surveyedAt > SURVEY_EVERY_MS && now - remindedAt > REMIND_EVERY_MS) {
    remindedAt = now;
    // Always the same object, so that it can tell that a survey is under way.
    ctx.waitUntil(shardIn(env, "enam", 0).survey(url.origin).catch(ignore));
  }
  return (region as Region | null) ?? undefined;
}

/** By the file's name alone, so that an image's sizes and their source meet in one shard. */
export function shardOf({ config }: Visit, { pathname }: URL): number {
  return hashOf(pathname.split("/").findLast(Boolean) ?? "") % config.tiered_cache.shards;
}
