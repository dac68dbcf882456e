import { type ByteRange, HotSet, type StoredResponse } from "@selvedge/http-cache";
import { errorMessage, log } from "@selvedge/platform";
import { sha256 } from "@selvedge/platform/sha256";
import type { Lookup } from "./lookup.ts";
import { type Body, bodyOf, bodyOfBytes, copyRange, streamFrom } from "./streams.ts";

// The Cache API only holds bytes for us: it knows no Vary, refuses many statuses and drops what is
// stale. So each object is a 200 with a long TTL, and the real response's head rides in a header.
//
// It may also keep a body that broke off. A small body is therefore put only once it is whole, and
// a large one streams into an object of its own, which counts only once its head has been put.

/** Part of every address, so that entries of another format are never read. */
const FORMAT_VERSION = 1;
/** Bodies up to this size are stored with their head. Changing it changes the format. */
export const INLINE_BYTES = 256 * 1024;
const CACHE_NAME = "selvedge";
const ENTRY_HEADER = "selvedge-entry";
const BODY_HEADER = "selvedge-body";
/** Seconds that an entry is kept after it could last be served, for the sake of revalidation. */
const RETENTION = 7 * 86_400;
const MAX_STORE_TTL = 2 * 31_536_000;
/** Longer keys are addressed by their hash. */
const MAX_PLAIN_KEY_LENGTH = 1024;

export interface Entry {
  /** Names the body's bytes, and survives revalidation. */
  id: string;
  /** Shared by the variants of one URL. */
  family: string;
  /** What is added to the key to address this variant; empty for the first. */
  slot: string;
  generation: number;
  madeFrom: string[];
  response: StoredResponse;
  /** Of the body. Always known by the time that the entry is written. */
  size: number | undefined;
}

export interface Found {
  entry: Entry;
  body: Body;
}

export type Address = Pick<Lookup, "request" | "key">;
type Part = "entry" | "body";

let cache: Cache | undefined;
/** Small entries in demand, which spares their hits the Cache API. */
const hot = new HotSet<{ entry: Entry; bytes: Uint8Array }>();
const hotKeyOf = ({ key }: Address, slot: string) => `${key}\n${slot}`;

export async function read(address: Address, slot: string): Promise<Found | undefined> {
  const held = hot.touch(hotKeyOf(address, slot), Date.now());
  if (held.value) return { entry: held.value.entry, body: bodyOfBytes(held.value.bytes) };
  const isHot = held.isHot;

  const response = await match(address, "entry", slot);
  const entry = entryOf(response);
  if (!response || !entry) return undefined;
  if (!isInline(entry)) {
    bodyOf(response).discard();
    return readLarge(address, entry);
  }
  if (!isHot) return { entry, body: { ...bodyOf(response), size: entry.size } };

  const bytes = await response.bytes().catch(reportFault);
  if (!bytes) return undefined;
  hot.keep(held, { entry, bytes }, bytes.length + JSON.stringify(entry).length);
  return { entry, body: bodyOfBytes(bytes) };
}

async function readLarge(address: Address, entry: Entry): Promise<Found | undefined> {
  const large = await matchBody(address, entry);
  if (!large) return undefined;
  const whole = bodyOf(large);
  const open = (range?: ByteRange) => {
    if (!range || range.start === 0) return whole.open(range);
    // Asking the store for the range spares reading through a video to reach its end. If the body
    // has been replaced in between, the one that is already open still has the right bytes.
    const copy = async (writer: WritableStreamDefaultWriter) => {
      if (!(await copyStored(address, entry, range, writer)) && large.body) {
        await copyRange(large.body, range, writer);
      }
    };
    return streamFrom(range.end - range.start, (writer) => copy(writer).finally(whole.discard))
      .stream;
  };
  return { entry, body: { ...whole, size: entry.size, open } };
}

/** Writes part of an entry's body; false, with nothing written, if it is no longer there. */
export async function copyStored(
  address: Address,
  entry: Entry,
  range: ByteRange,
  writer: WritableStreamDefaultWriter,
): Promise<boolean> {
  const last = Number.isFinite(range.end) ? range.end - 1 : "";
  const response = await matchBody(address, entry, { range: `bytes=${range.start}-${last}` });
  if (!response?.body) return false;
  const part = response.status === 206 ? { start: 0, end: range.end - range.start } : range;
  await copyRange(response.body, part, writer);
  return true;
}

/** Stores an entry, with its body if that is small. A large one must have been written before. */
export function write(lookup: Lookup, entry: Entry, body: Blob | ArrayBuffer | null) {
  const headers = { [ENTRY_HEADER]: toAsciiJson(entry), [BODY_HEADER]: entry.id };
  return put(lookup, "entry", entry, new Response(body, { headers }));
}

export function writeLargeBody(lookup: Lookup, entry: Entry, body: ReadableStream) {
  return put(lookup, "body", entry, new Response(body, { headers: { [BODY_HEADER]: entry.id } }));
}

/** Gives a stored body a new head, unless the body has been replaced or removed meanwhile. */
export async function rewrite(lookup: Lookup, entry: Entry): Promise<void> {
  const current = await match(lookup, "entry", entry.slot);
  const body = await current?.arrayBuffer();
  if (body && entryOf(current)?.id === entry.id) await write(lookup, entry, body);
}

export async function remove(address: Address, slot = ""): Promise<void> {
  cache ??= await caches.open(CACHE_NAME);
  await cache.delete(await urlOf(address, "entry", slot)).catch(reportFault);
  hot.forget(hotKeyOf(address, slot));
}

/** A failing store makes a miss, never an error for the visitor. */
export function reportFault(error: unknown): undefined {
  log("warn", "cache.store_failed", { error: errorMessage(error) });
}

function isInline({ size = Infinity }: Entry): boolean {
  return size <= INLINE_BYTES;
}

async function put(lookup: Lookup, part: Part, entry: Entry, response: Response): Promise<void> {
  const { expiresAt, grace } = entry.response;
  const usableFor = (expiresAt - lookup.policy.now()) / 1000 + Math.max(...Object.values(grace));
  const ttl = Math.min(Math.ceil(Math.max(0, usableFor)) + RETENTION, MAX_STORE_TTL);
  response.headers.set("cache-control", `max-age=${ttl}`);
  cache ??= await caches.open(CACHE_NAME);
  await cache.put(await urlOf(lookup, part, entry.slot), response);
  hot.forget(hotKeyOf(lookup, entry.slot));
}

async function match(address: Address, part: Part, slot: string, headers?: HeadersInit) {
  const url = await urlOf(address, part, slot);
  cache ??= await caches.open(CACHE_NAME);
  return cache.match(headers ? new Request(url, { headers }) : url).catch(reportFault);
}

async function matchBody(address: Address, entry: Entry, headers?: HeadersInit) {
  const response = await match(address, isInline(entry) ? "entry" : "body", entry.slot, headers);
  if (response?.ok && response.headers.get(BODY_HEADER) === entry.id) return response;
  if (response) bodyOf(response).discard();
  return undefined;
}

function entryOf(response: Response | undefined): Entry | undefined {
  const json = response?.headers.get(ENTRY_HEADER);
  return json ? JSON.parse(json) : undefined;
}

async function urlOf({ request, key }: Address, part: Part, slot: string): Promise<string> {
  const base = `${request.url.origin}/_edge/cache/v${FORMAT_VERSION}/${part}`;
  if (slot === "" && key.length <= MAX_PLAIN_KEY_LENGTH) {
    return `${base}?key=${encodeURIComponent(key)}`;
  }
  return `${base}?hash=${await sha256(JSON.stringify([key, slot]))}`;
}

function toAsciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
