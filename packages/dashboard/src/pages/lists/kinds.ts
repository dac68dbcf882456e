import type { ListKind, NamedList } from "@selvedge/rules/lists";
import { api, type Change, formatCount, useResource, zoneApi } from "../../kit/index.ts";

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

/** The lists of some kinds, and the path of all lists in the API. */
export function useLists(kinds: readonly ListKind[]) {
  return useResource(
    async (signal) => {
      const { account } = await zoneApi<{ account: { id: string } }>("", { signal });
      const path = `/accounts/${account.id}/rules/lists`;
      const all = await api<ListSummary[]>(path, { signal });
      return { path, rows: all.filter(({ kind }) => kinds.includes(kind)) };
    },
    [kinds],
  );
}
