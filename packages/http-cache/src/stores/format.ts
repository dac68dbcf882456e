import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import type { Item, Key } from "../engine/store.ts";

// An item as bytes: a CRC-32 of the rest, the length of the JSON, the JSON, and the body. The
// numbers are 32 bits, big-endian. The JSON holds the key's name, which a read compares.

/** Part of every address, so that items of another format are never read. */
const FORMAT_VERSION = 2;
const PREFIX_BYTES = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Stands for a key in a path: 32 hexadecimal digits. */
export function digestOf(name: string): string {
  return hash("sha256", `${FORMAT_VERSION} ${name}`, "hex").slice(0, 32);
}

export function encodeItem({ name }: Key, { bytes, ...rest }: Item): Uint8Array {
  const json = encoder.encode(JSON.stringify({ name, ...rest }));
  const encoded = new Uint8Array(PREFIX_BYTES + json.length + bytes.length);
  encoded.set(json, PREFIX_BYTES);
  encoded.set(bytes, PREFIX_BYTES + json.length);
  const view = new DataView(encoded.buffer);
  view.setUint32(4, json.length);
  view.setUint32(0, crc32(encoded.subarray(4)));
  return encoded;
}

/** Undefined for bytes that are cut, damaged or another key's. */
export function decodeItem(key: Key, buffer: ArrayBuffer): Item | undefined {
  if (buffer.byteLength <= PREFIX_BYTES) return undefined;
  const view = new DataView(buffer);
  if (view.getUint32(0) !== crc32(new Uint8Array(buffer, 4))) return undefined;
  const json = new Uint8Array(buffer, PREFIX_BYTES, view.getUint32(4));
  const { name, head, freshUntil, keepUntil } = JSON.parse(decoder.decode(json));
  const bytes = new Uint8Array(buffer, PREFIX_BYTES + json.length);
  return name === key.name ? { head, bytes, freshUntil, keepUntil } : undefined;
}
