import { DurableObject } from "cloudflare:workers";
import { isLocal, nearHome } from "@selvedge/config";
import type { ZoneChanges } from "@selvedge/contract/documents";
import type { ServerReport } from "@selvedge/contract/origins";
import { REFRESH_EVERY_MS, relayName, ZoneMirror } from "@selvedge/contract/zone-mirror";
import type { Env } from "../env.ts";
import { zoneOf } from "./client.ts";

/** Stands between the zone's one object and the calls that every gateway isolate makes. */
export class ZoneRelay extends DurableObject<Env> {
  readonly #mirror = new ZoneMirror(async (revision) => zoneOf(this.env).changesSince(revision));
  #reportedAt = 0;

  changesSince(revision: number): Promise<ZoneChanges> {
    return this.#mirror.changesSince(revision);
  }

  /** When an origin fails, every isolate says so at once. */
  async reportOrigins(servers: ServerReport[]): Promise<void> {
    if (Date.now() - this.#reportedAt < REFRESH_EVERY_MS) return;
    this.#reportedAt = Date.now();
    await zoneOf(this.env).reportOrigins(servers);
  }
}

/** The few gateways of one server need no relay. */
export function relayOf(env: Env) {
  return isLocal(env) ? zoneOf(env) : env.ZONE_RELAY.getByName(relayName(), nearHome(env));
}
