import { useState } from "preact/hooks";
import { ApiError, type ApiRequest, apiFetch } from "./api.ts";
import { type Resource, useResource } from "./async.ts";

/** A write to a document, or to a piece of it. A document that does not exist is `null`. */
export interface Change<T> extends Pick<ApiRequest, "method" | "body"> {
  /** Where it is sent. Defaults to the document's own path. */
  path?: string;
  /** What it overwrites or rests on. If that is no longer as it was seen, nothing is written. */
  part?: (document: T | null) => unknown;
  /** What is there now, as a sentence for a conflict. */
  describe?: (document: T | null) => string;
  /** Whether an earlier try made this change, and only its answer was lost. */
  isDone?: (document: T | null) => boolean;
}

class Conflict<T> extends Error {
  readonly current: T | null;

  constructor(current: T | null, description = "") {
    super(`This was changed elsewhere. ${description} Check it, then try again to go ahead.`);
    this.current = current;
  }
}

async function read<T>(path: string, signal?: AbortSignal) {
  try {
    const response = await apiFetch(path, { signal });
    const { result }: { result: T } = await response.json();
    return { current: result, tag: response.headers.get("etag") ?? undefined };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return { current: null };
    throw error;
  }
}

/**
 * Makes a change, unless it would overwrite something other than what was `seen`: then it throws
 * an error that says what is there now.
 */
export async function saveDocument<T>(path: string, seen: T | null, change: Change<T>) {
  const { method, body, part, describe, isDone } = change;
  const { current, tag } = await read<T>(path);
  if (part && JSON.stringify(part(current)) !== JSON.stringify(part(seen))) {
    if (isDone?.(current)) return;
    throw new Conflict(current, describe?.(current));
  }
  // The tag closes the gap between that check and the write.
  await apiFetch(change.path ?? path, { method, body, ifMatch: tag });
}

export interface Document<T> extends Resource<T | null> {
  /** Waits for earlier saves, and gives what is stored. After a success or a conflict, `data` is up to date. */
  save(change: Change<T>): Promise<T | null>;
  isSaving: boolean;
}

/**
 * Loads a document that the API tags, and saves changes to it one after another. A page that has
 * it already, from a list, passes what it has `seen`.
 */
export function useDocument<T>(path: string, seen?: T | null): Document<T> {
  const first = useResource(
    async (signal) => (seen === undefined ? (await read<T>(path, signal)).current : seen),
    [path],
  );
  const [latest, setLatest] = useState<{ path: string; current: T | null }>();
  const [queue] = useState({ end: Promise.resolve() });
  const [waiting, setWaiting] = useState(0);
  const loaded =
    latest?.path === path
      ? { data: latest.current, error: undefined }
      : { data: first.data === undefined ? seen : first.data };

  function save(change: Change<T>) {
    setWaiting((count) => count + 1);
    const saved = queue.end.then(async () => {
      try {
        await saveDocument(path, loaded.data ?? null, change);
      } catch (error) {
        if (error instanceof Conflict) setLatest({ path, current: error.current });
        // With no answer, it may have been saved all the same.
        const isUnknown = error instanceof ApiError && (error.status === 0 || error.status >= 500);
        const found = isUnknown && (await read<T>(path).catch(() => undefined));
        if (!found) throw error;
        const isDone = change.isDone?.(found.current);
        // Otherwise what was seen is kept, so that the next try is checked against it.
        if (isDone || !change.part) setLatest({ path, current: found.current });
        if (isDone) return found.current;
        throw error;
      }
      const { current } = await read<T>(path);
      setLatest({ path, current });
      return current;
    });
    queue.end = saved.catch(() => {}).then(() => setWaiting((count) => count - 1));
    return saved;
  }
  return { ...first, ...loaded, save, isSaving: waiting > 0 };
}

/** Whether `stored` holds all that was `sent`. The API trims text, and adds IDs, times and defaults. */
function holds(stored: unknown, sent: unknown): boolean {
  if (typeof sent === "string" && stored === sent.trim()) return true;
  if (typeof sent !== "object" || sent === null) return sent === undefined || stored === sent;
  return Object.entries(sent).every(([key, value]) => holds(Object(stored)[key], value));
}

/** The checks for adding `body` to a list of entries, so that a retry does not add it twice. */
export function addition<T>(
  entriesOf: (document: T | null) => readonly { id: string }[],
  seen: T | null | undefined,
  body: object,
): Change<T> {
  const copiesIn = (document: T | null) =>
    entriesOf(document).filter((entry) => holds(entry, body)).length;
  return {
    method: "POST",
    body,
    part: (document) => entriesOf(document).map(({ id }) => id),
    describe: () => "The list behind this form is now up to date.",
    isDone: (document) => copiesIn(document) > copiesIn(seen ?? null),
  };
}

/** The fields that differ, with their later values. A form that sends no others undoes nobody's work. */
export function edited<T extends object>(before: T, after: T): Partial<T> {
  const keys = Object.keys({ ...before, ...after }) as (keyof T)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]])) as Partial<T>;
}

/** The checks for changing or deleting one entry of a list. `toText` says what it is now. */
export function replacement<T, Entry extends { id: string }>(
  entriesOf: (document: T | null) => readonly Entry[],
  id: string,
  toText: (entry: Entry) => string,
): Change<T> {
  const part = (document: T | null) => entriesOf(document).find((entry) => entry.id === id);
  const describe = (document: T | null) => {
    const entry = part(document);
    return entry ? `It is now ${toText(entry)}.` : "It has been deleted.";
  };
  return { part, describe };
}

/** The change of a setting's value. */
export function settingChange<V>(value: V, toText: (value: V) => string): Change<{ value: V }> {
  return {
    method: "PATCH",
    body: { value },
    part: (setting) => setting?.value,
    describe: (setting) => (setting ? `It is now “${toText(setting.value)}”.` : ""),
    isDone: (setting) => JSON.stringify(setting?.value) === JSON.stringify(value),
  };
}
