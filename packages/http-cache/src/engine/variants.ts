import { hasCredentials } from "../anonymity.ts";
import type { CacheReason } from "../decision.ts";
import type { StoredResponse } from "../policy.ts";
import { matchesVariant, variantOf } from "../vary.ts";
import type { Entry, Found } from "./entries.ts";
import type { Transaction } from "./transaction.ts";

// The first variant of a URL is stored at its key, so that a hit usually costs one lookup. Others
// are addressed through the first one's family; removing the first therefore removes them all.

export interface Search {
  found?: Found | undefined;
  /** The first variant, whether or not it suits the request. */
  first?: Entry | undefined;
  missReason: CacheReason;
}

/** Why an entry may no longer be served to anybody, if so. */
export function obsolescenceOf(
  { lookup, invalidations }: Transaction,
  { generation, asOf, madeFrom, response: { tags } }: Entry,
): CacheReason | undefined {
  const urls = madeFrom.length === 0 ? lookup.urls : [...lookup.urls, ...madeFrom];
  if (lookup.purges.isPurged(lookup, { generation, urls, tags })) return "purged";
  if (asOf > invalidations.latest) return undefined;
  const hasChanged = (url: URL) =>
    url.hostname === lookup.host && invalidations.hasChanged(url, asOf);
  return urls.some((url) => hasChanged(new URL(url))) ? "invalidated" : undefined;
}

export function isSelected({ lookup }: Transaction, entry: Entry): boolean {
  return entry.variant === lookup.variant && matchesVariant(entry.response, lookup.fields);
}

export function isPersonal({ lookup }: Transaction, entry?: Entry): boolean {
  return (
    !lookup.isAnonymous && hasCredentials(lookup, lookup.request.headers, entry?.response.vary)
  );
}

/** Finds the stored response that matches the request, fresh or not. */
export async function search(transaction: Transaction): Promise<Search> {
  const { lookup } = transaction;
  const { found: first, obsolescence } = await readCurrent(transaction, "");
  if (!first) return { missReason: obsolescence ?? "not in cache" };
  if (isSelected(transaction, first.entry)) {
    return { found: first, first: first.entry, missReason: "not in cache" };
  }
  first.body.discard();

  const { family, response } = first.entry;
  const slot = slotOf(family, lookup.variant, variantOf(response.vary, lookup.fields));
  const other = await readCurrent(transaction, slot);
  const missReason = other.obsolescence ?? "new variant";
  return { found: other.found, first: first.entry, missReason };
}

/** What a slot holds, or why that may not be served. */
async function readCurrent(transaction: Transaction, slot: string) {
  const { entries } = transaction;
  const found = await entries.read(slot);
  const obsolescence = found && obsolescenceOf(transaction, found.entry);
  if (!obsolescence) return { found };
  found.body.discard();

  // Another gateway may have fetched it again, while this one had the old copy in memory.
  const newer = await entries.reread(slot);
  if (newer && !obsolescenceOf(transaction, newer.entry)) return { found: newer };
  newer?.body.discard();
  return { obsolescence };
}

/** Gives a new response its place among the variants that a search saw. */
export function place(
  { lookup: { fields, purges, madeFrom, variant }, asOf }: Transaction,
  admitted: StoredResponse,
  size: number | undefined,
  { found, first }: Search,
): Entry {
  // An origin that compresses without saying Vary would otherwise have one plain response replace
  // the compressed ones for everybody.
  const vary = [...admitted.vary, "accept-encoding"].sort();
  const response =
    first?.response.vary.join() === vary.join()
      ? { ...admitted, vary, variant: variantOf(vary, fields) }
      : admitted;

  const id = crypto.randomUUID();
  const entry = { id, variant, generation: purges.generation, asOf, madeFrom, response, size };
  if (!first || first.response.vary.join() !== response.vary.join()) {
    return { ...entry, family: id, slot: "" };
  }
  const { family } = first;
  const isFirst =
    found?.entry === first ||
    (first.variant === variant && first.response.variant === response.variant);
  return { ...entry, family, slot: isFirst ? "" : slotOf(family, variant, response.variant) };
}

function slotOf(family: string, ruleVariant: string, varyVariant: string): string {
  return `${family}${varyVariant}\n${ruleVariant}`;
}
