import { fromBytes, toBytes } from "../match/text.ts";

// A hash table in one buffer, read where it lies: opening it parses nothing and makes no garbage.
//   u32 slots | u32 offset of each slot's record | u8 tag of each slot | records: key \t value \n

const TAB = 9;
const NEWLINE = 10;

export type Entry = readonly [key: string, value: string];

/** FNV-1a, with a last mixing step so that keys which differ only at their end spread out. */
export function hashOf(text: string): number {
  let hash = 0x811c_9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x100_0193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b_3c6d);
  return (hash ^ (hash >>> 13)) >>> 1;
}

/** Never 0, which marks an empty slot. Most lookups that miss read only tags, which stay in cache. */
const tagOf = (hash: number) => (hash % 255) + 1;

function sections({ buffer, byteOffset }: Uint8Array, slots: number) {
  return {
    offsets: new Uint32Array(buffer, byteOffset + 4, slots),
    tags: new Uint8Array(buffer, byteOffset + 4 + 4 * slots, slots),
  };
}

/** Keys are distinct. Keys and values are printable ASCII. */
export function packTable(entries: Iterable<Entry>): Uint8Array {
  const hashes: number[] = [];
  const chunks: Uint8Array[] = [];
  let text = "";
  for (const [key, value] of entries) {
    hashes.push(hashOf(key));
    text += `${key}\t${value}\n`;
    if (text.length < 65_536) continue;
    chunks.push(toBytes(text));
    text = "";
  }
  chunks.push(toBytes(text));

  const slots = 2 * hashes.length + 1;
  let offset = 4 + 5 * slots;
  const bytes = new Uint8Array(chunks.reduce((size, { length }) => size + length, offset));
  new Uint32Array(bytes.buffer, 0, 1)[0] = slots;
  let end = offset;
  for (const chunk of chunks) {
    bytes.set(chunk, end);
    end += chunk.length;
  }

  const { offsets, tags } = sections(bytes, slots);
  for (const hash of hashes) {
    let slot = hash % slots;
    while (tags[slot] !== 0) slot = (slot + 1) % slots;
    tags[slot] = tagOf(hash);
    offsets[slot] = offset;
    offset = bytes.indexOf(NEWLINE, offset) + 1;
  }
  return bytes;
}

/**
 * @example
 * const get = openTable(packTable([["a", "1"]]));
 * get("a"); // "1"
 */
export function openTable(bytes: Uint8Array): (key: string) => string | undefined {
  const [slots = 1] = new Uint32Array(bytes.buffer, bytes.byteOffset, 1);
  const { offsets, tags } = sections(bytes, slots);
  return (key) => {
    const hash = hashOf(key);
    const tag = tagOf(hash);
    for (let slot = hash % slots; tags[slot] !== 0; slot = (slot + 1) % slots) {
      if (tags[slot] !== tag) continue;
      const start = offsets[slot] as number;
      let same = 0;
      while (same < key.length && bytes[start + same] === key.charCodeAt(same)) same++;
      if (same < key.length || bytes[start + same] !== TAB) continue;
      const value = start + same + 1;
      if (bytes[value] === NEWLINE) return "";
      return fromBytes(bytes.subarray(value, bytes.indexOf(NEWLINE, value)));
    }
    return undefined;
  };
}

/** A table's keys, in the order in which they were packed. */
export function* keysOf(bytes: Uint8Array): Generator<string> {
  const [slots = 1] = new Uint32Array(bytes.buffer, bytes.byteOffset, 1);
  for (let at = 4 + 5 * slots; at < bytes.length; at = bytes.indexOf(NEWLINE, at) + 1) {
    yield fromBytes(bytes.subarray(at, bytes.indexOf(TAB, at)));
  }
}
