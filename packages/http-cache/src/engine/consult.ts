import { reuse, wantsOnlyCached } from "../reuse.ts";
import { isNarrowed } from "../validation.ts";
import { type Answer, answerFrom, passOn } from "./answer.ts";
import { collapseInto, fillFor } from "./collapse.ts";
import { anonymous } from "./confirm.ts";
import type { Found } from "./entries.ts";
import { forward, forwardWhole, refreshInBackground } from "./forward.ts";
import type { Lookup } from "./lookup.ts";
import type { Miss } from "./receive.ts";
import { SPOOL_BYTES } from "./spool.ts";
import type { Transaction } from "./transaction.ts";
import { isPersonal, type Search, search } from "./variants.ts";

/** How long a request waits for the store, or for a confirmation, to turn its miss into a hit. */
const PATIENCE_MS = 5000;

/** Answers from the store, from another request's fill, or from upstream, in that order. */
export async function consult(transaction: Transaction, isRetry = false): Promise<Answer> {
  const { lookup, policy, lock } = transaction;
  const result = await (lock.fillsOf(lookup.key).length === 0
    ? search(transaction)
    : searchAfterCommits(transaction));

  const { found, first } = result;
  const verdict = found && reuse(policy, found.entry.response, lookup.fields);
  const audience = found?.entry.response.audience;
  const isGuessInDoubt = audience === "anonymous" || (audience && verdict?.action !== "serve");
  if (found && isGuessInDoubt && isPersonal(transaction, found.entry)) {
    found.body.discard();
    const shared = audience === "everyone" && (await renewAnonymously(transaction, found));
    return shared || miss(transaction, { first, missReason: "not in cache" }, isRetry);
  }
  if (!found || !verdict || verdict.action === "revalidate") {
    return miss(transaction, { ...result, revalidatedReason: verdict?.reason }, isRetry);
  }
  if (verdict.action === "update" && !fillFor(transaction, first)) refreshInBackground(transaction);
  return answerFrom(found, verdict.reason);
}

/** A visitor who has just received a response, and asks again, must find it stored. */
async function searchAfterCommits(transaction: Transaction): Promise<Search> {
  const fills = transaction.lock.fillsOf(transaction.lookup.key);
  const joinable = !isDeepRange(transaction.lookup) && fillFor(transaction, undefined);
  for (const fill of fills) {
    // Another variant counts too: this one takes its place in the family from the first.
    if (fill !== joinable) await fill.waitWhile(() => fill.isCommitting, PATIENCE_MS);
  }
  const result = await search(transaction);
  // A fill that ended during the search may have stored what the search just failed to see.
  if (!fills.some(({ ending, result }) => ending && result?.entry)) return result;
  result.found?.body.discard();
  return search(transaction);
}

/** A 304 to somebody's credentials would not show that the file is still public. */
async function renewAnonymously({ lookup, fetch }: Transaction, { entry }: Found) {
  const answer = await fetch(anonymous(lookup, entry.response.vary));
  if (answer.failure || answer.entry?.response.audience === "everyone") return answer;
  answer.body.discard();
  return undefined;
}

function miss(transaction: Transaction, miss: Miss, isRetry: boolean): Promise<Answer> | Answer {
  const { lookup } = transaction;
  if (wantsOnlyCached(lookup.fields)) {
    miss.found?.body.discard();
    const message = "Nothing fresh is cached for this URL, and the request said only-if-cached.\n";
    return passOn({ response: new Response(message, { status: 504 }) }, "only-if-cached");
  }
  const answer = obtain(transaction, miss, isRetry);
  // A collapsed request must get to leave its fill even if its visitor has gone.
  lookup.waitUntil(answer);
  return answer;
}

async function obtain(transaction: Transaction, miss: Miss, isRetry: boolean): Promise<Answer> {
  const { lookup, lock } = transaction;
  const hasCredentials = isPersonal(transaction, miss.first);
  const mayCollapse = miss.revalidatedReason !== "client request" && !isDeepRange(lookup);
  let { first } = miss;
  // The first fill may only reveal that the response varies; the second is for this variant.
  for (let attempt = 0; mayCollapse; attempt++) {
    const confirming = lock.fillsOf(lookup.key).find(({ isConfirming }) => isConfirming);
    if (confirming && hasCredentials && !isRetry) {
      miss.found?.body.discard();
      await confirming.waitWhile(() => true, PATIENCE_MS);
      return consult(transaction, true);
    }
    const fill = attempt < 2 && fillFor(transaction, first);
    if (!fill) break;
    const answer = await collapseInto(transaction, fill, miss);
    if (answer) return answer;
    const entry = fill.result?.entry;
    if (!entry && !fill.isConfirming) return goAlone(transaction, miss);
    if (entry?.generation === lookup.purges.generation) first ??= entry;
  }

  const placed = { ...miss, first };
  if (lock.isHitForPass(lookup, hasCredentials)) return goAlone(transaction, placed);
  return miss.found || isWorthFetchingWhole(lookup)
    ? forwardWhole(transaction, placed, lock.begin(lookup))
    : forward(transaction, placed);
}

function goAlone(transaction: Transaction, miss: Miss): Promise<Answer> {
  const { lookup, lock } = transaction;
  if (!miss.found) return forward(transaction, miss);
  return forwardWhole(transaction, miss, lock.begin(lookup, { isShared: false }));
}

function isWorthFetchingWhole(lookup: Lookup): boolean {
  if (lookup.method === "GET" && !isNarrowed(lookup.fields)) return true;
  return lookup.isLikelyStorable && !isDeepRange(lookup);
}

/** A seek into a video must not wait for everything before it to be downloaded. */
function isDeepRange({ fields }: Lookup): boolean {
  const range = fields.get("range");
  return range !== null && !(Number(/^bytes=(\d+)-\d*$/.exec(range)?.[1]) < SPOOL_BYTES);
}
