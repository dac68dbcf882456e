import { isObject, type JsonObject } from "../json.ts";

type Ref = JsonObject & { $ref: string };

export const isRef = (value: unknown): value is Ref =>
  isObject(value) && typeof value.$ref === "string";

/** Resolves `$ref`s that point inside one document. */
export class Refs {
  /** Those that point nowhere, to another file, or only at each other. */
  readonly unresolved = new Set<string>();
  readonly #document: JsonObject;
  readonly #targets = new Map<string, unknown>();

  constructor(document: JsonObject) {
    this.#document = document;
  }

  /** What `ref` points at, which may be another `$ref` whose chain is known to end. */
  target(ref: string): unknown {
    if (this.#targets.has(ref)) return this.#targets.get(ref);
    // A chain that comes back here finds `undefined`, and so ends as unresolved.
    this.#targets.set(ref, undefined);
    const found = this.#lookUp(ref);
    const target = isRef(found) && this.target(found.$ref) === undefined ? undefined : found;
    if (target === undefined) this.unresolved.add(ref);
    this.#targets.set(ref, target);
    return target;
  }

  /** The end of a chain of `$ref`s, with the fields beside each laid over it. */
  follow(value: unknown): unknown {
    if (!isRef(value)) return value;
    const { $ref, ...overrides } = value;
    const target = this.follow(this.target($ref));
    if (!isObject(target)) return target ?? value;
    return Object.keys(overrides).length > 0 ? { ...target, ...overrides } : target;
  }

  #lookUp(ref: string): unknown {
    if (!ref.startsWith("#/")) return undefined;
    let value: unknown = this.#document;
    for (const token of ref.slice(2).split("/")) {
      const key = percentDecode(token).replaceAll("~1", "/").replaceAll("~0", "~");
      if (isRef(value) && !Object.hasOwn(value, key)) value = this.follow(value);
      if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return;
      value = Reflect.get(value, key);
    }
    return value;
  }
}

function percentDecode(token: string): string {
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}
