import { cluesOf } from "../compile/clues.ts";
import type { Evaluate, Facts } from "../request/facts.ts";

export interface Entry<Item> {
  readonly item: Item;
  readonly group: unknown;
  /** A valid filter. */
  readonly expression: string;
}

/** The clues about one text of the request, each with the positions of the entries that have it. */
interface Subject {
  readonly read: Evaluate;
  readonly whole: Map<string, number[]>;
  readonly prefix: Map<string, number[]>;
  readonly part: Map<string, number[]>;
}

const NONE: readonly never[] = [];

/**
 * Finds the few rules that could match a request, by the paths, hosts and other literals in them.
 * Between requests a rule's closures leave the CPU's caches, and fetching them back for a hundred
 * rules costs several times what running them does.
 */
export class Shortlist<Item> {
  readonly #entries: readonly Entry<Item>[];
  readonly #subjects: readonly Subject[];
  /** By group: the entries with no clue, which have to be tried on every request. */
  readonly #always: Map<unknown, { positions: number[]; items: Item[] }> = new Map();

  constructor(entries: readonly Entry<Item>[]) {
    const subjects = new Map<string, Subject>();
    for (const [position, { item, group, expression }] of entries.entries()) {
      const clues = cluesOf(expression);
      if (!clues) {
        const always = this.#always.get(group) ?? { positions: [], items: [] };
        always.positions.push(position);
        always.items.push(item);
        this.#always.set(group, always);
      }
      for (const { subject: name, read, kind, text } of clues ?? []) {
        const subject = subjects.get(name) ?? {
          read,
          whole: new Map(),
          prefix: new Map(),
          part: new Map(),
        };
        const positions = subject[kind].get(text) ?? [];
        positions.push(position);
        subject[kind].set(text, positions);
        subjects.set(name, subject);
      }
    }
    this.#entries = entries;
    this.#subjects = [...subjects.values()];
  }

  /** A group's items in their order, less some that cannot match. */
  of(group: unknown, facts: Facts): readonly Item[] {
    if (facts.shortlisted?.by !== this) facts.shortlisted = { by: this, found: this.#find(facts) };
    const always = this.#always.get(group);
    const { found } = facts.shortlisted;
    const own = found.length > 0 ? found.filter((at) => this.#entries[at]?.group === group) : found;
    if (own.length === 0) return always?.items ?? NONE;
    const positions = [...new Set([...own, ...(always?.positions ?? [])])].sort((a, b) => a - b);
    return positions.map((at) => (this.#entries[at] as Entry<Item>).item);
  }

  #find(facts: Facts): number[] {
    const found: number[] = [];
    for (const { read, whole, prefix, part } of this.#subjects) {
      const value = read(facts);
      if (typeof value !== "string") continue;
      const equal = whole.get(value);
      if (equal) found.push(...equal);
      for (const text of prefix.keys())
        if (value.startsWith(text)) found.push(...(prefix.get(text) ?? []));
      for (const text of part.keys())
        if (value.includes(text)) found.push(...(part.get(text) ?? []));
    }
    return found;
  }
}
