import { type Ip, networkOf, parseIpRange } from "../match/ip.ts";

// CIDR ranges in one buffer of u32: the number of IPv4 records, those records, then IPv6's.
// A record is a range's first address, then its prefix length with 1 + its parent's position
// above that. Records are sorted, and a parent is the narrowest range that holds this one.
// Overlaps are kept, not merged, so that one range can be removed without packing again.

const PREFIX_BITS = 8;
const PREFIX_MASK = (1 << PREFIX_BITS) - 1;
const V4_WORDS = 1;
const V6_WORDS = 4;
/** At most 256 kB for each family, which stays in the processor's cache. */
const MAX_BUCKETS = 65_536;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

/** One spelling for each range, which sorts by first address and then the wider first. */
export function networkKey(text: string): string | undefined {
  const [first] = parseIpRange(text) ?? [];
  if (first === undefined) return undefined;
  const slash = text.indexOf("/");
  const hostBits = slash < 0 ? 0 : (text.includes(":") ? 128 : 32) - Number(text.slice(slash + 1));
  return first + hex((first.length - 1) * 4 - hostBits, 2);
}

/** The keys of every range that holds an address. */
export function keysHolding(ip: Ip): string[] {
  const prefixes = Array((ip.length - 1) * 4 + 1).keys();
  return Array.from(prefixes, (prefix) => networkOf(ip, prefix, prefix) + hex(prefix, 2));
}

/** The records of one family. Its methods work on the address that was last read. */
class Family {
  readonly #records: ArrayLike<number>;
  readonly #words: number;
  readonly address: Uint32Array;

  constructor(records: ArrayLike<number>, words: number) {
    this.#records = records;
    this.#words = words;
    this.address = new Uint32Array(words);
  }

  get count(): number {
    return this.#records.length / (this.#words + 1);
  }

  read(ip: Ip): void {
    for (let word = 0; word < this.#words; word++) {
      this.address[word] = Number.parseInt(ip.slice(1 + 8 * word, 9 + 8 * word), 16);
    }
  }

  word(record: number, word: number): number {
    return this.#records[record * (this.#words + 1) + word] as number;
  }

  startsAfter(record: number): boolean {
    for (let word = 0; word < this.#words; word++) {
      const difference = this.word(record, word) - (this.address[word] as number);
      if (difference !== 0) return difference > 0;
    }
    return false;
  }

  parentOf(record: number): number {
    return (this.word(record, this.#words) >>> PREFIX_BITS) - 1;
  }

  /** The first of a record and its ancestors that holds the address, or -1. */
  holder(from: number): number {
    let record = from;
    while (record >= 0 && !this.#holds(record)) record = this.parentOf(record);
    return record;
  }

  keyOf(record: number): string {
    let key = this.#words === V4_WORDS ? "4" : "6";
    for (let word = 0; word < this.#words; word++) key += hex(this.word(record, word), 8);
    return key + hex(this.word(record, this.#words) & PREFIX_MASK, 2);
  }

  #holds(record: number): boolean {
    const prefix = this.word(record, this.#words) & PREFIX_MASK;
    for (let word = 0; word < this.#words; word++) {
      const sameBits = Math.clz32(this.word(record, word) ^ (this.address[word] as number));
      if (sameBits < 32) return 32 * word + sameBits >= prefix;
    }
    return true;
  }
}

/** `keys` are from `networkKey`, distinct and sorted. */
export function packNetworks(keys: Iterable<string>): Uint8Array {
  const [v4, v6] = [packer(V4_WORDS), packer(V6_WORDS)];
  for (const key of keys) (key.startsWith("4") ? v4 : v6).add(key);
  const packed = new Uint32Array(1 + v4.records.length + v6.records.length);
  packed[0] = v4.records.length / (V4_WORDS + 1);
  packed.set(v4.records, 1);
  packed.set(v6.records, 1 + v4.records.length);
  return new Uint8Array(packed.buffer);
}

function packer(words: number) {
  const records: number[] = [];
  const family = new Family(records, words);
  const add = (key: string) => {
    family.read(key);
    const parent = family.holder(family.count - 1);
    for (const word of family.address) records.push(word);
    records.push(((parent + 1) << PREFIX_BITS) | Number.parseInt(key.slice(-2), 16));
  };
  return { records, add };
}

/** Whether any range holds an address, other than the ranges whose keys are `removed`. */
type Search = (ip: Ip, removed: ReadonlySet<string>) => boolean;

/** A list is opened again with each change, and its buckets take a pass over the records. */
const opened = new WeakMap<Uint8Array, Search>();

export function openNetworks(bytes: Uint8Array): Search {
  const known = opened.get(bytes);
  if (known) return known;
  const packed = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const v4End = 1 + (packed[0] as number) * (V4_WORDS + 1);
  const v4 = searcher(new Family(packed.subarray(1, v4End), V4_WORDS));
  const v6 = searcher(new Family(packed.subarray(v4End), V6_WORDS));
  const search: Search = (ip, removed) => (ip.startsWith("4") ? v4 : v6)(ip, removed);
  opened.set(bytes, search);
  return search;
}

function searcher(family: Family): Search {
  const { count } = family;
  if (count === 0) return () => false;

  // Equal buckets of the first word leave the binary search a few neighbouring records.
  const buckets = Math.min(count, MAX_BUCKETS);
  const lowest = family.word(0, 0);
  const scale = buckets / (family.word(count - 1, 0) - lowest + 1);
  const bucketOf = (word: number) =>
    Math.min(buckets - 1, Math.max(0, Math.floor((word - lowest) * scale)));
  const starts = new Uint32Array(buckets + 1).fill(count);
  for (let record = 0, next = 0; record < count; record++) {
    for (const bucket = bucketOf(family.word(record, 0)); next <= bucket; ) starts[next++] = record;
  }

  return (ip, removed) => {
    family.read(ip);
    const bucket = bucketOf(family.address[0] as number);
    let low = starts[bucket] as number;
    let high = starts[bucket + 1] as number;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (family.startsAfter(middle)) high = middle;
      else low = middle + 1;
    }
    let record = family.holder(low - 1);
    while (record >= 0 && removed.size > 0 && removed.has(family.keyOf(record))) {
      record = family.parentOf(record);
    }
    return record >= 0;
  };
}
