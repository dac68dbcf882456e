import { rulebook } from "@selvedge/contract/firewall";
import { listStates } from "@selvedge/contract/lists";
import { inSessions } from "@selvedge/contract/session";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import { errorMessage, log, withDeadline } from "@selvedge/platform";
import type { FindList, Rulebook } from "@selvedge/rules";
import { type List, type ListStates, NO_ITEMS, openList } from "@selvedge/rules/lists";
import type { Env } from "../env.ts";
import { keepCopy, readCopy } from "./last-known.ts";

/** The longest that requests wait for an index, once. Later attempts hold up no request. */
const DOWNLOAD_MS = 5_000;

interface Index {
  /** The revision of the zone that last named it. */
  revision: number;
  firstAttempt: Promise<void>;
  awaitedUntil: number;
  retryAt: number;
  bytes?: Uint8Array;
}

const indexes = new Map<string, Index>();
/** By the list's ID. While its new index is late, a list stays as it is here. */
let opened = new Map<string, List>();
let latest: { book: Rulebook; states: ListStates; find: FindList } | undefined;

/** The zone's lists. It gives the same function until they change, so that can key a memo. */
export function listsOf(zone: ZoneSnapshot): FindList {
  const book = zone.read(rulebook);
  const states = zone.read(listStates);
  if (latest?.book === book && latest.states === states) return latest.find;

  const named = indexesOf(zone);
  const previous = opened;
  opened = new Map();
  const byName = new Map<string, List>();
  for (const { id, name, kind } of book.lists) {
    const state = states[id] ?? NO_ITEMS;
    const bytes = state.index ? indexes.get(state.index)?.bytes : undefined;
    const isLate = state.index && !bytes && named.includes(state.index);
    const list = (isLate && previous.get(id)) || openList(kind, state, bytes);
    opened.set(id, list);
    byName.set(name, list);
  }
  latest = { book, states, find: (name) => byName.get(name) };
  return latest.find;
}

/** Fetches the indexes that a zone's rules need, before that zone is put in force. Never rejects. */
export async function loadIndexes(env: Env, zone: ZoneSnapshot): Promise<void> {
  const shared = inSessions(env, "API");
  const loads = indexesOf(zone).map(async (id) => {
    let index = indexes.get(id);
    if (!index) {
      const until = Date.now() + DOWNLOAD_MS;
      const firstAttempt = download(shared, id);
      index = { revision: zone.revision, firstAttempt, awaitedUntil: until, retryAt: until };
      indexes.set(id, index);
    }
    index.revision = Math.max(index.revision, zone.revision);
    // With a deadline of its own, as the request that began the download may be cancelled.
    const wait = index.awaitedUntil - Date.now();
    if (!index.bytes && wait > 0) await withDeadline(index.firstAttempt, wait).catch(() => {});
  });
  await Promise.all(loads);
}

/** Frees the indexes that the zone in force has left behind, and asks again for any that is late. */
export async function tendIndexes(env: Env, zone: ZoneSnapshot): Promise<void> {
  for (const [id, { revision }] of indexes) if (revision < zone.revision) indexes.delete(id);
  const due = [...indexes].filter(([, { bytes, retryAt }]) => !bytes && retryAt <= Date.now());
  for (const [, index] of due) index.retryAt = Date.now() + DOWNLOAD_MS;
  const shared = inSessions(env, "API");
  await Promise.all(due.map(([id]) => download(shared, id)));
}

async function download(env: Env, id: string): Promise<void> {
  const bytes = await withDeadline(fetchIndex(env, id), 4 * DOWNLOAD_MS).catch((error) => {
    log("error", "zone.list_unavailable", { index: id, error: errorMessage(error) });
  });
  const index = indexes.get(id);
  if (!index || index.bytes) return;
  index.retryAt = 0;
  if (!bytes) return;
  index.bytes = bytes;
  latest = undefined;
}

async function fetchIndex(env: Env, id: string): Promise<Uint8Array> {
  // A copy in this data centre starts an isolate sooner, and while the API is down.
  const name = `list-index/${id}`;
  const copy = await readCopy(env, name)
    .then((response) => response?.bytes())
    .catch(() => undefined);
  if (copy) return copy;

  const stream = await env.API.listIndex(id);
  if (!stream) throw new Error("KV does not have it yet");
  const bytes = await new Response(stream).bytes();
  await keepCopy(env, name, bytes).catch(() => {});
  return bytes;
}

const usedLists = new WeakMap<Rulebook, string[]>();

/** A list whose name is in no enabled rule is not worth an isolate's memory. */
function indexesOf(zone: ZoneSnapshot): string[] {
  const book = zone.read(rulebook);
  let ids = usedLists.get(book);
  if (!ids) {
    const rules = JSON.stringify(
      book.rulesets.map((each) => each.rules.filter((rule) => rule.enabled)),
    );
    ids = book.lists.filter(({ name }) => rules.includes(name)).map(({ id }) => id);
    usedLists.set(book, ids);
  }
  const states = zone.read(listStates);
  return ids.flatMap((id) => states[id]?.index ?? []);
}
