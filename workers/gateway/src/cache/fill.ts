import { admit, completeHead, fillHeaders, type ResponseHead } from "@selvedge/http-cache";
import { failureOf } from "../origin/failure.ts";
import { type Answer, passOn } from "./answer.ts";
import { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";
import { type Outcome, receive, type Shortfall } from "./receive.ts";
import { isUnshareable } from "./unshareable.ts";
import { search } from "./variants.ts";

/** Fetches or revalidates the whole response, as the leader of a flight. */
export function fill(lookup: Lookup, shortfall: Shortfall, flight = new Flight(lookup)) {
  const headers = fillHeaders(lookup.request.headers, shortfall.found?.entry.response);
  return lead(lookup, flight, { method: "GET", headers }, (response, requestedAt) =>
    receive({ lookup, shortfall, flight, response, requestedAt }),
  );
}

/** Refreshes the stored response with nobody waiting for it. */
export function fillInBackground(lookup: Lookup): void {
  const flight = new Flight(lookup);
  const filled = search(lookup)
    .then((result) => fill(lookup, { ...result, revalidatedReason: "TTL expired" }, flight))
    .then(({ body }) => body.discard());
  lookup.waitUntil(filled);
}

/**
 * Sends the request as it came. If that brings only a part of something storable (a 206, a 304 or
 * the answer to a HEAD), the whole is fetched in the background.
 */
export async function forward(lookup: Lookup, shortfall: Shortfall): Promise<Answer> {
  const { method, request, policy, key } = lookup;
  const isPartial = ({ status }: ResponseHead) =>
    method === "HEAD" || status === 206 || status === 304;
  const flight = new Flight(lookup, { isJoinable: false });
  const answer = await lead(
    lookup,
    flight,
    { method, headers: request.headers },
    (response, requestedAt) =>
      isPartial(response)
        ? { answer: passOn(response, shortfall.missReason) }
        : receive({ lookup, shortfall, flight, response, requestedAt }),
  );
  if (answer.entry) return answer;
  if (!isPartial(answer.head) || !answer.upstream?.status) return { ...answer, isVerbatim: true };

  const response = completeHead(answer.head);
  const admission = admit(policy, { request, response, requestedAt: policy.now() });
  const isFilling = Flight.under(key).some((other) => other.isJoinable);
  if (admission.stored && admission.shareable && !isUnshareable(key) && !isFilling) {
    fillInBackground(lookup);
  }
  return { ...answer, reason: admission.refusal ?? answer.reason, isVerbatim: true };
}

/** Resolves once the head is known; the flight goes on, even if its visitor leaves. */
function lead(
  lookup: Lookup,
  flight: Flight,
  { method, headers }: { method: Lookup["method"]; headers: Headers },
  settle: (response: Response, requestedAt: number) => Outcome,
): Promise<Answer> {
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  const work = async () => {
    const requestedAt = lookup.policy.now();
    const response = await lookup.upstream(method, headers);
    const status = failureOf(response) ? undefined : response.status;
    const { answer, storing } = settle(response, requestedAt);
    resolve({ ...answer, upstream: { status, ms: lookup.policy.now() - requestedAt } });
    await storing;
  };
  lookup.waitUntil(flight.fly(work).catch(reject));
  return promise;
}
