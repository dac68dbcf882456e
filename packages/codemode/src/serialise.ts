/** Levels of nesting that are written out. */
export const MAX_DEPTH = 100;

/** Characters that hold any marker, number or literal. No value is given less room. */
const MIN_ROOM = 40;
/** With this many whole items at its head, an array loses its tail, not the detail of each item. */
const SAMPLE_ITEMS = 3;
const MAX_SHARED_ITEMS = 20;
/** A number for each byte of a file would fill the result, and tell nothing. */
const MAX_LISTED_BYTES = 1024;
const MAX_NAMED_CUTS = 3;

export interface Serialised {
  json: string;
  isCut: boolean;
  /** What was left out, in words. */
  notices: string[];
}

export interface Hooks {
  /** The name of a value that contains itself. */
  nameOf?: ((value: object) => string | undefined) | undefined;
  /** Text to write in place of a value. */
  standIn?: (value: object) => string | undefined;
}

/**
 * Valid JSON of at most `maxLength` characters for any value, even one that is cyclic or would be
 * gigabytes in full. The work is bounded by `maxLength`, not by the size of the value.
 */
export function serialise(value: unknown, maxLength: number, hooks: Hooks = {}): Serialised {
  const writer = new Writer(hooks);
  const json = writer.fit(value, maxLength, "result");
  const notices: string[] = [];
  if (writer.cutCount > 0) {
    const others = writer.cutCount - writer.cuts.length;
    notices.push(
      `The result was cut to fit ${maxLength} characters; "…" marks each place. Cut: ${writer.cuts.join("; ")}${others > 0 ? `; and ${others} more places` : ""}. Filter or select fields in the script to see the rest.`,
    );
  }
  if (writer.metCycle && json.includes('{"$circular":')) {
    notices.push('The result contains itself: {"$circular": …} names the value that recurs.');
  }
  return { json, isCut: writer.cutCount > 0, notices };
}

/** What JSON would make of a value, except that it keeps the content of common built-ins. */
function plain(value: unknown, hooks: Hooks): unknown {
  if (typeof value === "bigint") return value.toString();
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const standIn = hooks.standIn?.(value);
  if (standIn) return standIn;
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  if (value instanceof Map || value instanceof Headers) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Iterator) return "[Iterator: spread it into an array]";
  if (value instanceof Promise) return "[Promise: it was not awaited]";
  if (value instanceof RegExp) return String(value);
  if (value instanceof ArrayBuffer) return plain(new Uint8Array(value), hooks);
  if (value instanceof Uint8Array && value.length > MAX_LISTED_BYTES) {
    return `[${value.length} bytes: use .toBase64() or a TextDecoder to see them]`;
  }
  return "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
}

const isList = (value: object): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

interface Member {
  /** `"key":`, or nothing in an array. */
  label: string;
  value: unknown;
  path: string;
}

function* membersOf(container: object, path: string): Generator<Member> {
  if (isList(container)) {
    for (let at = 0; at < container.length; at++) {
      yield { label: "", value: container[at], path: `${path}[${at}]` };
    }
    return;
  }
  for (const key of Object.keys(container)) {
    const value: unknown = Reflect.get(container, key);
    if (value === undefined || typeof value === "function") continue;
    yield { label: `${JSON.stringify(key)}:`, value, path: `${path}.${key}` };
  }
}

const enclose = (container: object, parts: string[]) =>
  isList(container) ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;

class Writer {
  readonly cuts: string[] = [];
  cutCount = 0;
  metCycle = false;
  /** The objects being written, with their paths. A repeat elsewhere is not a cycle. */
  readonly #ancestors = new Map<unknown, string>();
  readonly #hooks: Hooks;

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  fit(value: unknown, room: number, path: string): string {
    const whole = this.#whole(value, room, path);
    if (whole !== undefined) return whole;
    if (this.#ancestors.has(value)) return '{"$circular":true}';
    const data = plain(value, this.#hooks);
    if (typeof data !== "object" || data === null) return this.#cutString(String(data), room, path);

    const [size, unit] = isList(data) ? [data.length, "items"] : [Object.keys(data).length, "keys"];
    const open = this.#ancestors.size < MAX_DEPTH;
    this.#ancestors.set(value, path);
    const parts = open ? this.#someMembers(data, room - MIN_ROOM, path) : [];
    this.#ancestors.delete(value);
    const missing = size - parts.length;
    if (missing === 0) return enclose(data, parts);
    this.#noteCut(path, `${missing} of ${size} ${unit}`);
    if (parts.length === 0) return `"… ${size} ${unit}"`;
    const marker = isList(data) ? `"… ${missing} more items"` : `"…":"${missing} more keys"`;
    return enclose(data, [...parts, marker]);
  }

  /** The value in full, or `undefined` as soon as it is known not to fit. */
  #whole(value: unknown, room: number, path: string): string | undefined {
    const data = this.#ancestors.has(value)
      ? this.#cycleMarker(value as object)
      : plain(value, this.#hooks);
    if (typeof data !== "object" || data === null) {
      if (typeof data === "string" && data.length > room) return undefined;
      const json = JSON.stringify(data) ?? "null";
      return json.length <= room ? json : undefined;
    }
    if (room < 2 || this.#ancestors.size >= MAX_DEPTH) return undefined;
    const entered = !this.#ancestors.has(value);
    if (entered) this.#ancestors.set(value, path);
    const { parts, complete } = this.#leadingMembers(data, room - 1, path);
    if (entered) this.#ancestors.delete(value);
    return complete ? enclose(data, parts) : undefined;
  }

  #leadingMembers(container: object, room: number, path: string) {
    const parts: string[] = [];
    let left = room;
    for (const member of membersOf(container, path)) {
      left -= member.label.length + 1;
      const json = this.#whole(member.value, left, member.path);
      if (json === undefined) return { parts, complete: false };
      parts.push(member.label + json);
      left -= json.length;
    }
    return { parts, complete: true };
  }

  #someMembers(container: object, room: number, path: string): string[] {
    if (!isList(container)) return this.#shareRoom(membersOf(container, path), room);
    const { parts } = this.#leadingMembers(container, room, path);
    if (parts.length >= SAMPLE_ITEMS) return parts;
    return this.#shareRoom(membersOf(container, path).take(MAX_SHARED_ITEMS), room);
  }

  /** Small members are kept whole, and large ones split what is left. */
  #shareRoom(members: Iterable<Member>, room: number): string[] {
    const kept: (Member & { json: string | undefined })[] = [];
    let spare = room;
    for (const member of members) {
      const json = this.#whole(member.value, MIN_ROOM, member.path);
      const cost = member.label.length + 1 + (json?.length ?? MIN_ROOM);
      if (cost > spare) break;
      spare -= cost;
      kept.push({ ...member, json });
    }
    for (const cutting of [false, true]) {
      const large = kept.filter((member) => member.json === undefined);
      for (const [at, member] of large.entries()) {
        const share = MIN_ROOM + Math.floor(spare / (cutting ? large.length - at : large.length));
        member.json = cutting
          ? this.fit(member.value, share, member.path)
          : this.#whole(member.value, share, member.path);
        spare -= (member.json?.length ?? MIN_ROOM) - MIN_ROOM;
      }
    }
    return kept.map(({ label, json }) => label + json);
  }

  #cutString(text: string, room: number, path: string): string {
    let length = Math.min(text.length, room);
    for (;;) {
      const json = JSON.stringify(
        `${text.slice(0, length)}… ${text.length - length} more characters`,
      );
      if (json.length <= room || length === 0) {
        this.#noteCut(path, `${text.length - length} of ${text.length} characters`);
        return json;
      }
      // An escape takes up to six characters, so this never drops more than it must.
      length = Math.max(0, length - Math.ceil((json.length - room) / 6));
    }
  }

  #cycleMarker(value: object) {
    this.metCycle = true;
    return { $circular: this.#hooks.nameOf?.(value) ?? this.#ancestors.get(value) };
  }

  #noteCut(path: string, what: string): void {
    if (this.cutCount++ < MAX_NAMED_CUTS) this.cuts.push(`${what} at ${path.slice(0, 200)}`);
  }
}
