import { CHUNK, LINK, SUBTYPES } from "../format.ts";
import { isRef, type Refs } from "./refs.ts";

/** Levels of nesting in a document. Real ones stay under 40; a YAML alias can nest for ever. */
export const MAX_DEPTH = 200;

/** Cuts a document into chunks: one for each `$ref` target, and one for each value set apart. */
export class ChunkWriter {
  readonly #refs: Refs;
  readonly #values: unknown[] = Object.keys(CHUNK).map(() => null);
  readonly #ids = new Map<unknown, number>();
  readonly #names: Record<number, string> = {};
  readonly #subtypesOf: (schema: unknown) => object | undefined;

  constructor(refs: Refs, subtypesOf: (schema: unknown) => object | undefined) {
    this.#subtypesOf = subtypesOf;
    this.#refs = refs;
  }

  /** Gives `value` a chunk of its own. Wherever it occurs, a link is written instead. */
  setApart(value: unknown): number {
    let id = this.#ids.get(value);
    if (id === undefined) {
      id = this.#values.push(value) - 1;
      this.#ids.set(value, id);
    }
    return id;
  }

  /** The text of every chunk. `fixed` holds the values of the well-known ones. */
  finish(fixed: { root: unknown; operations: unknown; search: unknown }): string[] {
    this.#values[CHUNK.root] = fixed.root;
    // Targets are found first, so that one met in place before its `$ref` is still one object.
    for (const value of this.#values) this.#findTargets(value, 0);
    const chunks = this.#values.map((value) => this.#serialise(value));
    chunks[CHUNK.operations] = JSON.stringify(fixed.operations);
    chunks[CHUNK.search] = JSON.stringify(fixed.search);
    chunks[CHUNK.names] = JSON.stringify(this.#names);
    return chunks;
  }

  #findTargets(value: unknown, depth: number): void {
    if (typeof value !== "object" || value === null) return;
    if (depth > 0 && this.#ids.has(value)) return;
    if (depth > MAX_DEPTH) throw new Error(`The document nests deeper than ${MAX_DEPTH} levels`);
    if (isRef(value)) {
      const target = this.#refs.target(value.$ref);
      if (target !== undefined) this.#names[this.setApart(target)] ??= value.$ref;
    }
    for (const child of Object.values(value)) this.#findTargets(child, depth + 1);
    this.#findTargets(this.#subtypesOf(value), depth + 1);
  }

  #serialise(chunk: unknown): string {
    let atTop = true;
    return JSON.stringify(chunk, (_key, value: unknown) => {
      const id = atTop || typeof value !== "object" ? undefined : this.#ids.get(value);
      atTop = false;
      if (id !== undefined) return { [LINK]: id };
      const subtypes = this.#subtypesOf(value);
      if (subtypes) return { ...(value as object), [SUBTYPES]: subtypes };
      if (!isRef(value)) return value;
      const { $ref, ...overrides } = value;
      const target = this.#refs.target($ref);
      return target === undefined ? value : { [LINK]: this.#ids.get(target), ...overrides };
    });
  }
}
