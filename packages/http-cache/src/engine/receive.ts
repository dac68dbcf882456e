import { admit } from "../admission.ts";
import type { CacheReason } from "../decision.ts";
import type { ResponseHead, StoredResponse } from "../policy.ts";
import { staleFallback } from "../reuse.ts";
import { staticTypeOf } from "../static-types.ts";
import { freshen, hasValidator } from "../validation.ts";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import { bodyOf } from "./body.ts";
import { confirm } from "./confirm.ts";
import { download } from "./download.ts";
import type { Found } from "./entries.ts";
import type { Fill } from "./fill.ts";
import { FillReader } from "./fill-reader.ts";
import type { Reply } from "./lookup.ts";
import { SPOOL_BYTES } from "./spool.ts";
import type { Transaction } from "./transaction.ts";
import { isPersonal, place, type Search } from "./variants.ts";

/** Refusals that say something about one visitor, and nothing against the stored response. */
const PERSONAL = new Set<CacheReason>(["Set-Cookie", "Authorization", "Cookie", "credentials"]);

/** A search whose result cannot be served as it is. */
export interface Miss extends Search {
  /** The reason to give if the upstream says that what was found still holds. */
  revalidatedReason?: CacheReason | undefined;
}

export interface Attempt {
  transaction: Transaction;
  miss: Miss;
  fill: Fill;
  requestedAt: number;
  reply: Reply;
}

export interface Outcome {
  answer: Answer;
  /** The store's share of the work, which goes on after the visitor has their answer. */
  storing?: Promise<void> | undefined;
}

/** Decides what the upstream's reply means for the visitor, those who wait, and the store. */
export function receive(attempt: Attempt): Outcome {
  const { transaction, miss, fill, reply } = attempt;
  const { found } = miss;
  const { response, failure } = reply;
  const outcome = response?.status ?? "unreachable";
  const fallback = found && staleFallback(transaction.policy, found.entry.response, outcome);
  if (fallback) {
    fill.settle({ status: response?.status, failure });
    if (response) bodyOf(response).discard();
    return { answer: answerFrom(found, fallback) };
  }
  if (found && response?.status === 304) return revalidated(attempt, found, response);

  found?.body.discard();
  if (response) return replaced(attempt, response);
  fill.settle({ failure });
  return { answer: passOn(reply, found ? "stale not allowed" : miss.missReason) };
}

function revalidated(attempt: Attempt, { entry: old, body }: Found, response: Response): Outcome {
  const { transaction, miss, fill } = attempt;
  const { lookup, entries, asOf } = transaction;
  const head = freshen(old.response, response.headers);
  const answer = { head, body, reason: miss.revalidatedReason ?? "TTL expired" };
  const { stored, storing } = judge(attempt, head);
  if (!stored) return { answer, storing };

  if (stored.audience) stored.audience = old.response.audience ?? stored.audience;
  const entry = { ...old, generation: lookup.purges.generation, asOf, response: stored };
  fill.settle(fill.isShared ? { entry, isRevalidated: true } : {});
  return {
    answer: { ...answer, entry },
    storing: isOnlyEverRevalidated(stored) ? undefined : entries.rewrite(entry),
  };
}

/** Each use of such a response brings its own 304, so a new head would never be seen. */
function isOnlyEverRevalidated({ ttl, grace }: StoredResponse): boolean {
  return ttl + grace.updating + grace.error === 0;
}

function replaced(attempt: Attempt, response: Response): Outcome {
  const { transaction, miss, fill } = attempt;
  const { stored, refusal, needsConfirming, storing } = judge(attempt, response);
  const answer = passOn({ response }, refusal ?? replacedReason(miss));
  if (needsConfirming) return unconfirmed(attempt, answer);
  if (!stored) return { answer, storing };

  const entry = place(transaction, stored, answer.body.size, miss);
  const reader = new FillReader(transaction, fill);
  fill.settle(fill.isShared ? { entry } : {});
  const store = async () => {
    await download(transaction, fill, entry, response.body ?? new Blob().stream());
    if (fill.isSuperseded) await transaction.entries.remove(entry.slot);

    if (miss.found && fill.spool.isComplete) await transaction.entries.removeBlob(miss.found.entry);
  };
  return { answer: { ...answer, body: reader.body(entry), entry }, storing: store() };
}

function unconfirmed({ transaction, fill }: Attempt, answer: Answer): Outcome {
  const { body, confirmed } = confirm(transaction, answer);
  // Nobody should wait for a large download that they cannot read along with.
  fill.isConfirming = (body.size ?? 0) <= SPOOL_BYTES;
  const { overrides, request } = transaction.lookup;
  const isShareable = overrides.confirm_public || staticTypeOf(request.url.pathname) === "asset";
  const isLikelyPublic =
    isShareable && answer.head.status === 200 && answer.reason !== "Authorization";
  const reason = isLikelyPublic ? "unconfirmed" : answer.reason;
  return { answer: { ...answer, body, reason }, storing: confirmed };
}

/** Applies the policy. A refusal releases those who wait, and may remove the stored response. */
function judge(attempt: Attempt, head: ResponseHead) {
  const { transaction, miss, fill, requestedAt, reply } = attempt;
  const { found } = miss;
  const { lookup, policy, lock, entries } = transaction;
  const { request } = lookup;
  const admission = admit(policy, { request, response: head, requestedAt });
  const hasCredentials = isPersonal(transaction);
  const needsConfirming =
    !admission.stored && admission.isUnconfirmed && !lock.isHitForPass(lookup, true);
  const isServerError = head.status >= 500;
  fill.isShared = !admission.refusal && admission.shareable;
  // Confirming makes its own note, which must be left to run out.
  if (admission.stored || !(isServerError || admission.isUnconfirmed)) {
    lock.setHitForPass(lookup, hasCredentials, !fill.isShared);
  }
  if (!admission.refusal) {
    const { stored } = admission;
    const freshFor = reply.cached?.freshFor ?? Infinity;
    stored.expiresAt = Math.min(stored.expiresAt, policy.now() + freshFor * 1000);
    return { stored };
  }

  const { refusal } = admission;
  fill.settle({ status: head.status });
  const isObsolete = found && !isServerError && !PERSONAL.has(refusal);
  const storing = isObsolete ? entries.remove(found.entry.slot) : undefined;
  return { refusal, needsConfirming, storing };
}

function replacedReason({ found, missReason }: Miss): CacheReason {
  if (!found) return missReason;
  return hasValidator(found.entry.response) ? "changed" : "no validator";
}
