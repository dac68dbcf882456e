import {
  type CacheReason,
  matchesVariant,
  type StoredResponse,
  variantOf,
} from "@selvedge/http-cache";
import type { Lookup } from "./lookup.ts";
import { type Entry, type Found, read } from "./store.ts";

// The first variant of a URL is stored at its key, so that a hit usually costs one lookup. Others
// are addressed through the first one's family; removing the first therefore removes them all.

export interface Search {
  found?: Found | undefined;
  /** The first variant, whether or not it suits the request. */
  first?: Entry | undefined;
  missReason: CacheReason;
}

export function isPurged({ purges, policy, urls }: Lookup, entry: Entry): boolean {
  const { generation, madeFrom, response } = entry;
  return purges.isPurged(policy, { generation, urls: [...urls, ...madeFrom], tags: response.tags });
}

/** Finds the stored response that matches the request, fresh or not. */
export async function search(lookup: Lookup): Promise<Search> {
  const first = await read(lookup, "");
  if (!first) return { missReason: "not in cache" };
  if (isPurged(lookup, first.entry)) {
    first.body.discard();
    return { missReason: "purged" };
  }
  const { family, response } = first.entry;
  const { headers } = lookup.request;
  if (matchesVariant(response, headers)) {
    return { found: first, first: first.entry, missReason: "not in cache" };
  }

  first.body.discard();
  const other = await read(lookup, family + variantOf(response.vary, headers));
  if (other && isPurged(lookup, other.entry)) {
    other.body.discard();
    return { first: first.entry, missReason: "purged" };
  }
  return { found: other, first: first.entry, missReason: "new variant" };
}

/** Gives a new response its place among the variants that a search saw. */
export function place(
  { request, purges, madeFrom }: Lookup,
  admitted: StoredResponse,
  size: number | undefined,
  { found, first }: Search,
): Entry {
  // An origin that compresses without saying Vary would otherwise have one plain response replace
  // the compressed ones for everybody.
  const vary = [...admitted.vary, "accept-encoding"].sort();
  const response =
    first?.response.vary.join() === vary.join()
      ? { ...admitted, vary, variant: variantOf(vary, request.headers) }
      : admitted;

  const id = crypto.randomUUID();
  const entry = { id, generation: purges.generation, madeFrom, response, size };
  if (!first || first.response.vary.join() !== response.vary.join()) {
    return { ...entry, family: id, slot: "" };
  }
  const isFirst = found?.entry === first || first.response.variant === response.variant;
  return { ...entry, family: first.family, slot: isFirst ? "" : first.family + response.variant };
}
