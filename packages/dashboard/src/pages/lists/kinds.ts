import type { ListKind, NamedList } from "@selvedge/rules/lists";
import { accountPath, api, type Change, formatCount, useResource } from "../../kit/index.ts";

export type ListSummary = NamedList & { num_items: number; num_referencing_filters: number };

export const KINDS: Record<ListKind, { label: string; example: string; format: string }> = {
  ip: {
    label: "IP addresses and ranges",
    example: "192.0.2.0/24 # why",
    format: "One to a line. # or ; starts a comment.",
  },
  asn: {
    label: "AS numbers",
    example: "AS64500 # why",
    format: "One to a line. # or ; starts a comment.",
  },
  hostname: {
    label: "Host names",
    example: "*.example.com # why",
    format: "One to a line. # or ; starts a comment.",
  },
  redirect: {
    label: "Redirects",
    example: "example.com/old,https://example.com/new",
    format:
      "CSV: source and target, then optionally the status, and TRUE or FALSE for keeping the query, subdomains, subpaths and keeping the rest of the path.",
  },
};

/** The check for a write that discards a list's items. */
export const DISCARDING: Change<ListSummary> = {
  part: (list) => [list?.modified_on, list?.num_items],
  describe: (list) =>
    list ? `The list has ${formatCount(list.num_items)} now.` : "It has been deleted.",
};

export const listsPath = () => accountPath("/rules/lists");

export function useLists(kinds: readonly ListKind[]) {
  return useResource(
    async (signal) => {
      const all = await api<ListSummary[]>(listsPath(), { signal });
      return all.filter(({ kind }) => kinds.includes(kind));
    },
    [kinds],
  );
}
