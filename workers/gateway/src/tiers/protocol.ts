import type { Client } from "@selvedge/contract/client";
import type { Failure, Invalidation } from "@selvedge/http-cache/engine";
import type { Route } from "../route.ts";

/** Carries a `Question` up and a `Report` down, as percent-encoded JSON. */
export const TIER_HEADER = "selvedge-tier";

/** What a data centre sends with a request that it could not answer. */
export interface Question {
  /** The URL that the visitor asked for. */
  url: string;
  client: Client;
  /** As the lower tier's rules decided it: a request passes the rules once. */
  route: Omit<Route, "url"> & { url: string };
  /** The upper tier must know every purge up to this revision of the zone. */
  revision: number;
  /** The key of the resized image that is wanted, if it is one. */
  derivedKey?: string | undefined;
}

/** What the upper tier says beside its response. */
export interface Report {
  /** It did not ask the origin. */
  isHit: boolean;
  /** Seconds of freshness that its own copy has left, if it has one. */
  freshFor?: number | undefined;
  madeFrom: string[];
  failure?: Failure | undefined;
  originServer?: string | undefined;
}

export interface UpperTierStub {
  fetch(url: string, init: RequestInit): Promise<Response>;
  invalidate(invalidation: Invalidation): Promise<void>;
  ping(): Promise<void>;
  /** Measures every region, and has the API choose among them. */
  survey(site: string): Promise<void>;
  /** Milliseconds from here to the origin; undefined if it does not answer. */
  probe(site: string): Promise<number | undefined>;
}

export function encode(message: Question | Report): string {
  return encodeURIComponent(JSON.stringify(message));
}

export function decode<Message>(headers: Headers): Message | undefined {
  const value = headers.get(TIER_HEADER);
  return value === null ? undefined : JSON.parse(decodeURIComponent(value));
}
