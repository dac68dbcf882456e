import type { Scalar } from "../types.ts";
import { parseIpRange } from "./ip.ts";
import { rangeSet } from "./range-set.ts";

export type ListKind = "ip" | "asn" | "hostname";

/** A named set that expressions refer to as `$name`. */
export interface List {
  readonly type: Scalar;
  has(value: string | number): boolean;
}

/** Entries are addresses or CIDR ranges, AS numbers, or lower-case hosts that may start `*.`. */
export function createList(kind: ListKind, entries: readonly string[]): List {
  switch (kind) {
    case "ip": {
      const ranges = entries.map(parseIpRange).filter((range) => range !== undefined);
      return { type: "IP", has: rangeSet<string | number>(ranges) };
    }
    case "asn": {
      const numbers = new Set<string | number>(entries.map(Number));
      return { type: "Integer", has: (value) => numbers.has(value) };
    }
    case "hostname": {
      const hosts = new Set(entries);
      return { type: "String", has: (value) => hasHost(hosts, String(value).toLowerCase()) };
    }
  }
}

/** The longest name that DNS allows. A longer suffix cannot be listed, so it is not looked up. */
const MAX_HOST_LENGTH = 253;

function hasHost(hosts: ReadonlySet<string>, host: string): boolean {
  let dot = host.indexOf(".", host.length - MAX_HOST_LENGTH);
  for (; dot >= 0; dot = host.indexOf(".", dot + 1)) {
    if (hosts.has(`*${host.slice(dot)}`)) return true;
  }
  return hosts.has(host);
}
