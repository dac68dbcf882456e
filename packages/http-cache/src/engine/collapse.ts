import { staleFallback } from "../reuse.ts";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import type { Entry } from "./entries.ts";
import type { Fill } from "./fill.ts";
import { FillReader } from "./fill-reader.ts";
import type { Transaction } from "./transaction.ts";
import { isPersonal, isSelected, obsolescenceOf, type Search } from "./variants.ts";

/** How long a request waits for the head of a response that may well turn out to be private. */
const LOCK_TIMEOUT_MS = 10_000;

/** A fill whose response this request may be able to use. */
export function fillFor(transaction: Transaction, first: Entry | undefined): Fill | undefined {
  const { lookup, lock } = transaction;
  return lock.fillsOf(lookup.key).find((fill) => {
    if (!fill.isShared || fill.isSuperseded || !fill.spool.isWhole) return false;
    if (!fill.result) return fill.sharesVariant(lookup, first?.response.vary ?? []);
    return fill.result.entry !== undefined && suits(transaction, fill.result.entry);
  });
}

function suits(transaction: Transaction, entry: Entry): boolean {
  if (entry.response.audience === "anonymous" && isPersonal(transaction, entry)) return false;
  return isSelected(transaction, entry) && !obsolescenceOf(transaction, entry);
}

/** Waits for another request's fill, and answers from it if its response allows that. */
export async function collapseInto(
  transaction: Transaction,
  fill: Fill,
  { found, missReason }: Search,
): Promise<Answer | undefined> {
  const { lookup, policy } = transaction;
  const reader = new FillReader(transaction, fill);
  await fill.waitWhile(() => !fill.result, lookup.isLikelyStorable ? Infinity : LOCK_TIMEOUT_MS);
  const { entry, isRevalidated, status, failure } = fill.result ?? {};

  const isUsable = entry && suits(transaction, entry) && !fill.isSuperseded;
  if (isUsable && !isRevalidated) {
    found?.body.discard();
    return answerFrom({ entry, body: reader.body(entry) }, "collapsed");
  }
  reader.leave();
  if (isUsable && found?.entry.id === entry.id) {
    return answerFrom({ entry, body: found.body }, "collapsed");
  }

  const outcome = failure ? "unreachable" : status;
  const fallback = found && outcome && staleFallback(policy, found.entry.response, outcome);
  if (fallback) return answerFrom(found, fallback);
  if (!failure) return undefined;
  found?.body.discard();
  return passOn({ failure }, found ? "stale not allowed" : missReason);
}
