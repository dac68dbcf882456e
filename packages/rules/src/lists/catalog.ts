import type { FindList } from "../compile/compile.ts";
import { type ListChanges, type ListKind, openList } from "./list.ts";

export const MAX_LISTS = 100;

export interface NamedList {
  id: string;
  name: string;
  kind: ListKind;
  description: string;
  created_on: string;
  modified_on: string;
}

/** All that a gateway is told of a list's items. */
export interface ListState extends ListChanges {
  count: number;
  /** When the items last changed, in milliseconds since the epoch. It rises with each change. */
  modifiedAt: number;
  /** The ID of the index. The bytes that it names never change. */
  index?: string;
}

/** By the list's ID. A list that has never had items may be absent. */
export type ListStates = Record<string, ListState>;

export const NO_ITEMS: ListState = { count: 0, modifiedAt: 0, added: [] };

/** Finds every list as if it were empty, which is enough to check a rule. */
export function listFinder(lists: readonly NamedList[]): FindList {
  return (name) => {
    const list = lists.find((candidate) => candidate.name === name);
    return list && openList(list.kind, NO_ITEMS);
  };
}
