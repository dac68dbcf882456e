import {
  admit,
  type CacheReason,
  freshen,
  hasValidator,
  type ResponseHead,
  type StoredResponse,
  staleFallback,
} from "@selvedge/http-cache";
import { failureOf } from "../origin/failure.ts";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import { download } from "./download.ts";
import type { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";
import { Seat } from "./seat.ts";
import { type Found, remove, reportFault, rewrite } from "./store.ts";
import { bodyOf } from "./streams.ts";
import { learnShareable } from "./unshareable.ts";
import { place, type Search } from "./variants.ts";

/** Refusals that say something about one visitor, and nothing against the stored response. */
const PERSONAL_REFUSALS = new Set<CacheReason>(["Set-Cookie", "Authorization", "Cookie"]);

/** A search whose result cannot be served as it is. */
export interface Shortfall extends Search {
  /** The reason to give if the upstream confirms what was found. */
  revalidatedReason: CacheReason;
}

export interface Receipt {
  lookup: Lookup;
  shortfall: Shortfall;
  flight: Flight;
  response: Response;
  requestedAt: number;
}

export interface Outcome {
  answer: Answer;
  /** The store's share of the work, which goes on after the visitor has their answer. */
  storing?: Promise<void> | undefined;
}

/** Decides what the upstream's response means for the visitor, the followers and the store. */
export function receive(receipt: Receipt): Outcome {
  const { lookup, shortfall, flight, response } = receipt;
  const { found } = shortfall;
  const failure = failureOf(response);
  const outcome = failure ? "unreachable" : response.status;
  const fallback = found && staleFallback(lookup.policy, found.entry.response, outcome);
  if (fallback) {
    flight.arrive({ status: response.status, failure });
    bodyOf(response).discard();
    return { answer: answerFrom(found, fallback) };
  }
  if (found && response.status === 304) return confirm(receipt, found);

  found?.body.discard();
  if (!failure) return replace(receipt);
  flight.arrive({ failure });
  return { answer: passOn(response, found ? "stale not allowed" : shortfall.missReason) };
}

function confirm(receipt: Receipt, { entry: old, body }: Found): Outcome {
  const { lookup, shortfall, flight, response } = receipt;
  const head = freshen(old.response, response.headers);
  const answer = { head, body, reason: shortfall.revalidatedReason };
  const { stored, storing } = judge(receipt, head);
  if (!stored) return { answer, storing };

  const entry = { ...old, generation: lookup.purges.generation, response: stored };
  flight.arrive(flight.isJoinable ? { entry, isConfirmation: true } : {});
  return {
    answer: { ...answer, entry },
    storing: isOnlyEverRevalidated(stored) ? undefined : rewrite(lookup, entry).catch(reportFault),
  };
}

/** Each use of such a response brings its own 304, so a new head would never be seen. */
function isOnlyEverRevalidated({ ttl, grace }: StoredResponse): boolean {
  return ttl + grace.updating + grace.error === 0;
}

function replace(receipt: Receipt): Outcome {
  const { lookup, shortfall, flight, response } = receipt;
  const { stored, refusal, storing } = judge(receipt, response);
  const { head, body, reason } = passOn(response, refusal ?? replacedReason(shortfall));
  if (!stored) return { answer: { head, body, reason }, storing };

  const entry = place(lookup, stored, body.size, shortfall);
  const seat = new Seat(lookup, flight);
  flight.arrive(flight.isJoinable ? { entry } : {});
  return {
    answer: { head, body: seat.body(entry), reason, entry },
    storing: download(lookup, flight, entry, body.open() ?? new Blob().stream()).then(() =>
      flight.isSuperseded ? remove(lookup, entry.slot) : undefined,
    ),
  };
}

/** Applies the policy. A refusal releases the followers, and may make the stored response obsolete. */
function judge({ lookup, shortfall: { found }, flight, requestedAt }: Receipt, head: ResponseHead) {
  const { policy, request, key } = lookup;
  const admission = admit(policy, { request, response: head, requestedAt });
  const isServerError = head.status >= 500;
  flight.isJoinable = !admission.refusal && admission.shareable;
  if (flight.isJoinable || !isServerError) learnShareable(key, flight.isJoinable);
  if (!admission.refusal) return { stored: admission.stored };

  const { refusal } = admission;
  flight.arrive({ status: head.status });
  const isObsolete = found && !isServerError && !PERSONAL_REFUSALS.has(refusal);
  return { refusal, storing: isObsolete ? remove(lookup, found.entry.slot) : undefined };
}

function replacedReason({ found, missReason }: Shortfall): CacheReason {
  if (!found) return missReason;
  return hasValidator(found.entry.response) ? "changed" : "no validator";
}
