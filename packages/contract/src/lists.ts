import type { ListItem, ListState, ListStates } from "@selvedge/rules/lists";
import { defineDocument } from "./documents.ts";

/** Version 1 of the document held every item, and the latest writes. */
export interface ListContentsV1 {
  items: Record<string, ListItem[]>;
  operations: { id: string; completed: string }[];
}

export const listStates = defineDocument<ListStates>({
  name: "firewall/list-contents",
  version: 2,
  initial: {},
  upgrade(stored) {
    const lists = Object.entries((stored as ListContentsV1).items);
    return Object.fromEntries(lists.map(([id, items]) => [id, stateOf(items)]));
  },
});

function stateOf(items: ListItem[]): ListState {
  return {
    count: items.length,
    modifiedAt: items.reduce((latest, { at }) => Math.max(latest, at), 0),
    added: items.map(({ value }) => value),
  };
}
