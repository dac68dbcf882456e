import { isNarrowed, reuse, SPOOL_BYTES, wantsOnlyCached } from "@selvedge/http-cache";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import { fill, fillInBackground, forward } from "./fill.ts";
import { Flight } from "./flight.ts";
import { flightFor, follow } from "./follow.ts";
import type { Lookup } from "./lookup.ts";
import type { Shortfall } from "./receive.ts";
import { type Address, remove } from "./store.ts";
import { isUnshareable } from "./unshareable.ts";
import { search } from "./variants.ts";

const LANDING_PATIENCE_MS = 10_000;

/** Answers from the store, from another request's flight, or from upstream, in that order. */
export async function consult(lookup: Lookup): Promise<Answer> {
  const { key, request, policy } = lookup;
  const flightsBefore = Flight.under(key);
  for (const flight of flightsBefore) if (!flight.isJoinable) await landing(flight);
  let result = await search(lookup);
  // A flight that landed during the search may have stored what the search just failed to see.
  if (flightsBefore.some(({ ending, arrival }) => ending && arrival?.entry)) {
    result.found?.body.discard();
    result = await search(lookup);
  }

  const { found, first } = result;
  const verdict = found && reuse(policy, found.entry.response, request.headers);
  if (found && verdict && verdict.action !== "revalidate") {
    if (verdict.action === "update" && !flightFor(lookup, first)) fillInBackground(lookup);
    return answerFrom(found, verdict.reason);
  }
  if (wantsOnlyCached(request.headers)) {
    found?.body.discard();
    const message = "Nothing fresh is cached for this URL, and the request said only-if-cached.\n";
    return passOn(new Response(message, { status: 504 }), "only-if-cached");
  }

  const answer = obtain(lookup, { ...result, revalidatedReason: verdict?.reason ?? "TTL expired" });
  // A follower must get to give up its seat even if its visitor has left.
  lookup.waitUntil(answer);
  return answer;
}

/** A visitor who has just received a response, and asks again, must find it stored. */
async function landing(flight: Flight): Promise<void> {
  const deadline = Date.now() + LANDING_PATIENCE_MS;
  while (flight.isLanding && Date.now() < deadline) await flight.next();
}

async function obtain(lookup: Lookup, shortfall: Shortfall): Promise<Answer> {
  let { first } = shortfall;
  const mayFollow = shortfall.revalidatedReason !== "client request" && !isDeepRange(lookup);
  // The first flight may only reveal that the response varies; the second is for this variant.
  for (let attempt = 0; attempt < 2 && mayFollow; attempt++) {
    const flight = flightFor(lookup, first);
    if (!flight) break;
    const answer = await follow(lookup, flight, shortfall);
    if (answer) return answer;
    if (!flight.arrival?.entry) return goAlone(lookup, shortfall);
    if (flight.generation === lookup.purges.generation) first ??= flight.arrival.entry;
  }

  const placed = { ...shortfall, first };
  if (isUnshareable(lookup.key)) return goAlone(lookup, placed);
  return shortfall.found || isWorthFetchingWhole(lookup)
    ? fill(lookup, placed)
    : forward(lookup, placed);
}

function goAlone(lookup: Lookup, shortfall: Shortfall): Promise<Answer> {
  if (!shortfall.found) return forward(lookup, shortfall);
  return fill(lookup, shortfall, new Flight(lookup, { isJoinable: false }));
}

function isWorthFetchingWhole(lookup: Lookup): boolean {
  if (lookup.method === "GET" && !isNarrowed(lookup.request.headers)) return true;
  return lookup.isLikelyStorable && !isDeepRange(lookup);
}

/** A seek into a video must not wait for everything before it to be downloaded. */
function isDeepRange({ request }: Lookup): boolean {
  const range = request.headers.get("range");
  return range !== null && !(Number(/^bytes=(\d+)-\d*$/.exec(range)?.[1]) < SPOOL_BYTES);
}

/** Removes every variant under a key from this data centre, and what is on its way there. */
export function invalidate(address: Address): Promise<void> {
  for (const flight of Flight.under(address.key)) flight.isSuperseded = true;
  return remove(address);
}
