import { parseColour } from "./colour.ts";
import { badOptions, quote } from "./errors.ts";
import { MAX_PIXELS } from "./limits.ts";
import { asGroup, type Group, type Value } from "./syntax.ts";
import type { Colour } from "./types.ts";

/** How to read one kind of value. `read` gives undefined for text that is not of that kind. */
export interface Kind<T> {
  expected: string;
  read(text: string): T | undefined;
}

export const numberIn = (min: number, max: number): Kind<number> => ({
  expected: `a number from ${min} to ${max}`,
  read(text) {
    const value = /^-?(\d+(\.\d*)?|\.\d+)$/.test(text) ? Number(text) : Number.NaN;
    return value >= min && value <= max ? value : undefined;
  },
});

export const oneOf = <T extends string>(...choices: readonly T[]): Kind<T> => ({
  expected: `one of ${choices.join(", ")}`,
  read: (text) => choices.find((choice) => choice === text.toLowerCase()),
});

export const either = <A, B>(first: Kind<A>, second: Kind<B>): Kind<A | B> => ({
  expected: `${first.expected}, or ${second.expected}`,
  read: (text) => first.read(text) ?? second.read(text),
});

export const TEXT: Kind<string> = { expected: "some text", read: (text) => text || undefined };
export const COLOUR: Kind<Colour> = { expected: "a CSS colour", read: parseColour };
export const SIZE = numberIn(1, MAX_PIXELS);
export const DISTANCE = numberIn(0, MAX_PIXELS);
export const UNIT = numberIn(0, 1);

/** Typed access to one group of options. Its errors name the option in full. */
export class Fields {
  readonly #group: Group;
  readonly #prefix: string;

  constructor(group: Group, prefix = "") {
    this.#group = group;
    this.#prefix = prefix;
  }

  name(key: string): string {
    return key === "mode" && this.#prefix ? this.#prefix.slice(0, -1) : this.#prefix + key;
  }

  has(key: string): boolean {
    return this.#group.has(key);
  }

  get<T>(key: string, kind: Kind<T>): T | undefined {
    const value = this.#group.get(key);
    return value === undefined ? undefined : this.#read(key, value, kind);
  }

  /** The group under `key`, empty when absent. A bare value is its `mode`. */
  group(key: string): Fields {
    const value = this.#group.get(key);
    return new Fields(value === undefined ? new Map() : asGroup(value), `${this.#prefix + key}.`);
  }

  /** `(a,b)` or `a;b`. */
  list<T>(key: string, kind: Kind<T>): T[] | undefined {
    const value = this.#group.get(key);
    if (value === undefined) return undefined;
    const items = typeof value === "string" ? value.split(";") : [value].flat();
    if (items.length === 0) throw badOptions(`Option ${this.name(key)} is an empty list`);
    return items.map((item) => this.#read(key, item, kind));
  }

  /** `((…),(…))`, or a single `(…)`. */
  groups(key: string): Fields[] {
    return [this.#group.get(key) ?? []].flat().map((item) => {
      if (item instanceof Map) return new Fields(item, `${this.#prefix + key}.`);
      throw badOptions(`Option ${this.name(key)} must be a list of (key=value,...) groups`);
    });
  }

  #read<T>(key: string, value: Value, kind: Kind<T>): T {
    const result = typeof value === "string" ? kind.read(value) : undefined;
    if (result !== undefined) return result;
    const found = typeof value === "string" ? quote(value) : "a group";
    throw badOptions(`Option ${this.name(key)} must be ${kind.expected}, not ${found}`);
  }
}

/** `value`, unless it is the default, which the canonical form leaves out. */
export const unless = <T>(value: T | undefined, fallback: T): T | undefined =>
  value === fallback ? undefined : value;
