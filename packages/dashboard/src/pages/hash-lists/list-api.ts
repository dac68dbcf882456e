import type { HashList } from "@selvedge/contract/matcher";

export const listPath = (name: string) => `/hash_lists/${encodeURIComponent(name)}`;

export interface ListProps {
  list: HashList;
  /** Called when the list's hashes may have changed. */
  onChange: () => void;
}
