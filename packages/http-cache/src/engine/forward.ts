import { admit } from "../admission.ts";
import type { ResponseHead } from "../policy.ts";
import { completeHead } from "../range.ts";
import { fillHeaders } from "../validation.ts";
import { type Answer, passOn } from "./answer.ts";
import type { Fill } from "./fill.ts";
import type { Lookup, Reply } from "./lookup.ts";
import { type Miss, type Outcome, receive } from "./receive.ts";
import type { Transaction } from "./transaction.ts";
import { isPersonal, search } from "./variants.ts";

/** Fetches or revalidates the whole response. */
export function forwardWhole(transaction: Transaction, miss: Miss, fill: Fill): Promise<Answer> {
  const headers = fillHeaders(transaction.lookup.request.headers, miss.found?.entry.response);
  return send(transaction, fill, { method: "GET", headers }, (reply, requestedAt) =>
    receive({ transaction, miss, fill, requestedAt, reply }),
  );
}

/** The same, with nobody waiting for it. */
export function refreshInBackground(transaction: Transaction): void {
  const { lookup, lock } = transaction;
  const fill = lock.begin(lookup);
  const refresh = async () => {
    const { found, ...result } = await search(transaction);
    const isForeign = found?.entry.response.audience && isPersonal(transaction, found.entry);
    if (isForeign) found.body.discard();
    const miss = { ...result, found: isForeign ? undefined : found };
    (await forwardWhole(transaction, miss, fill)).body.discard();
  };
  lookup.waitUntil(refresh());
}

/**
 * Sends the request as it came. If that brings only a part of something storable (a 206, a 304 or
 * the answer to a HEAD), the whole is fetched in the background.
 */
export async function forward(transaction: Transaction, miss: Miss): Promise<Answer> {
  const { lookup, policy, lock } = transaction;
  const { method, request, key } = lookup;
  const isPartial = ({ status }: ResponseHead) =>
    method === "HEAD" || status === 206 || status === 304;
  const fill = lock.begin(lookup, { isShared: false });
  const answer = await send(
    transaction,
    fill,
    { method, headers: request.headers },
    (reply, requestedAt) =>
      reply.response && isPartial(reply.response)
        ? { answer: passOn(reply, miss.missReason) }
        : receive({ transaction, miss, fill, requestedAt, reply }),
  );
  if (answer.entry) return answer;
  if (!isPartial(answer.head) || answer.failure) return { ...answer, isVerbatim: true };

  const response = completeHead(answer.head);
  const admission = admit(policy, { request, response, requestedAt: policy.now() });
  const isStorable = admission.stored ? admission.shareable : admission.isUnconfirmed;
  const isFilling = lock.fillsOf(key).some((other) => other.isShared || other.isConfirming);
  if (isStorable && !isFilling && !lock.isHitForPass(lookup, isPersonal(transaction))) {
    refreshInBackground(transaction);
  }
  return { ...answer, reason: admission.refusal ?? answer.reason, isVerbatim: true };
}

/** Resolves once the head is known; the fill goes on, even if its visitor leaves. */
function send(
  transaction: Transaction,
  fill: Fill,
  { method, headers }: { method: Lookup["method"]; headers: Headers },
  settle: (reply: Reply, requestedAt: number) => Outcome,
): Promise<Answer> {
  const { lookup, policy, lock } = transaction;
  const isShareable = !lock.isHitForPass(lookup, isPersonal(transaction));
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  const work = async () => {
    const requestedAt = policy.now();
    const reply = await lookup.upstream(method, headers, isShareable);
    const { answer, storing } = settle(reply, requestedAt);
    const upstream = { status: reply.response?.status, ms: policy.now() - requestedAt };
    resolve({ ...answer, upstream, reason: reply.cached?.isHit ? "upper tier" : answer.reason });
    await storing;
  };
  lookup.waitUntil(fill.run(work).catch(reject));
  return promise;
}
