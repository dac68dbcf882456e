import { matchesVariant, staleFallback } from "@selvedge/http-cache";
import { failureResponse } from "../origin/failure.ts";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";
import { Seat } from "./seat.ts";
import type { Entry } from "./store.ts";
import { isPurged, type Search } from "./variants.ts";

/** How long a request waits for the head of a response that may well turn out to be private. */
export const FOLLOWER_PATIENCE_MS = 10_000;

/** A flight whose response this request may be able to use. */
export function flightFor(lookup: Lookup, first: Entry | undefined): Flight | undefined {
  return Flight.under(lookup.key).find((flight) => {
    if (!flight.isJoinable || flight.isSuperseded || !flight.spool.isWhole) return false;
    const { arrival } = flight;
    if (!arrival) return flight.sharesVariant(first?.response.vary ?? [], lookup.request.headers);
    return arrival.entry !== undefined && suits(lookup, arrival.entry);
  });
}

function suits(lookup: Lookup, entry: Entry): boolean {
  return matchesVariant(entry.response, lookup.request.headers) && !isPurged(lookup, entry);
}

/** Waits for another request's flight, and answers from it if its response allows that. */
export async function follow(
  lookup: Lookup,
  flight: Flight,
  { found, missReason }: Search,
): Promise<Answer | undefined> {
  const seat = new Seat(lookup, flight);
  const deadline = lookup.isLikelyStorable ? Infinity : Date.now() + FOLLOWER_PATIENCE_MS;
  while (!flight.arrival && Date.now() < deadline) await flight.next();
  const { entry, isConfirmation, status, failure } = flight.arrival ?? {};

  const isUsable = entry && suits(lookup, entry) && !flight.isSuperseded;
  if (isUsable && !isConfirmation) {
    found?.body.discard();
    return answerFrom({ entry, body: seat.body(entry) }, "collapsed");
  }
  seat.leave();
  if (isUsable && found?.entry.id === entry.id) {
    return answerFrom({ entry, body: found.body }, "collapsed");
  }

  const outcome = failure ? "unreachable" : status;
  const fallback = found && outcome && staleFallback(lookup.policy, found.entry.response, outcome);
  if (fallback) return answerFrom(found, fallback);
  if (!failure) return undefined;
  found?.body.discard();
  return passOn(failureResponse(failure), found ? "stale not allowed" : missReason);
}
