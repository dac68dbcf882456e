import { parseIpRange } from "../match/ip.ts";
import { rangeSet } from "../match/range-set.ts";
import type { Scalar } from "../types.ts";
import { networkKey, openNetworks, packNetworks } from "./networks.ts";
import { fieldsOf, sourceKey } from "./redirect-item.ts";
import {
  type FindRedirect,
  MAX_HOST_LENGTH,
  redirectEntries,
  redirectFinder,
} from "./redirects.ts";
import { type Entry, keysOf, openTable, packTable } from "./table.ts";

export const LIST_KINDS = ["ip", "asn", "hostname", "redirect"] as const;

export type ListKind = (typeof LIST_KINDS)[number];

/** A named set that expressions refer to as `$name`. */
export interface List {
  readonly type: Scalar;
  has(value: string | number): boolean;
  /** Only a list of redirects has this. It takes a request's full URL. */
  readonly redirect?: FindRedirect;
  /** And this: the keys of its redirects, the latest changes first. */
  sources?(): IteratorObject<string>;
}

/** The items that a list has beside those of its index, and the keys that it no longer has. */
export interface ListChanges {
  added: readonly string[];
  removed?: readonly string[];
}

/** What tells a valid item from the others of its list, however it is spelt. */
export function keyOf(kind: ListKind, value: string): string {
  if (kind === "ip") return networkKey(value) ?? value;
  return kind === "redirect" ? sourceKey(fieldsOf(value).source) : value;
}

/** Packs a list's items, sorted by key, into its index. */
export function packList(kind: ListKind, items: IteratorObject<Entry>): Uint8Array {
  return kind === "ip"
    ? packNetworks(items.map(([key]) => key))
    : packTable(entriesOf(kind, items));
}

/**
 * A small list is all `added`. A large one is an index, and what changed since that was packed.
 *
 * @example
 * openList("ip", { added: ["192.0.2.0/24"] }).has(parseIp("192.0.2.7")); // true
 */
export function openList(kind: ListKind, changes: ListChanges, index?: Uint8Array): List {
  const removed = new Set(changes.removed);
  if (kind === "ip") {
    const ranges = changes.added.map(parseIpRange).filter((range) => range !== undefined);
    const isAdded = rangeSet(ranges);
    const isPacked = openNetworks(index ?? packNetworks([]));
    return { type: "IP", has: (ip: string) => isAdded(ip) || isPacked(ip, removed) };
  }

  const items = changes.added.values().map((value): Entry => [keyOf(kind, value), value]);
  const added = new Map(entriesOf(kind, items));
  const packed = openTable(index ?? packTable([]));
  const get = (key: string) => {
    const value = added.size > 0 ? added.get(key) : undefined;
    return value ?? (removed.size > 0 && removed.has(key) ? undefined : packed(key));
  };
  const has = (key: string) => get(key) !== undefined;
  switch (kind) {
    case "asn":
      return { type: "Integer", has: (number) => has(String(number)) };
    case "hostname":
      return { type: "String", has: (host: string) => hasHost(has, host.toLowerCase()) };
    case "redirect": {
      const redirect = redirectFinder(get);
      function* sources() {
        yield* added.keys().filter(get);
        if (index) yield* keysOf(index).filter(get);
      }
      return {
        type: "String",
        has: (url: string) => redirect(url) !== undefined,
        redirect,
        sources,
      };
    }
  }
}

function entriesOf(kind: ListKind, items: IteratorObject<Entry>): Iterable<Entry> {
  return kind === "redirect" ? redirectEntries(items) : items.map(([key]) => [key, ""]);
}

function hasHost(has: (key: string) => boolean, host: string): boolean {
  let dot = host.indexOf(".", host.length - MAX_HOST_LENGTH);
  for (; dot >= 0; dot = host.indexOf(".", dot + 1)) {
    if (has(`*${host.slice(dot)}`)) return true;
  }
  return has(host);
}
