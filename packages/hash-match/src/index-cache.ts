import { type HashIndex, indexBytes, type Kernel } from "./kernel.ts";

/** Where an index can be rebuilt from. */
export interface IndexSource {
  id: string;
  /** Changes with every write, so that an index from before one is never used. */
  revision: string;
  length: number;
  load(into: HashIndex): void;
}

interface Resident {
  index: HashIndex;
  revision: string;
  bytes: number;
}

/**
 * Keeps the most recently used indexes in memory, within a budget. Any call may dispose of an
 * index that an earlier call gave, so none may be held across an `await`.
 */
export class IndexCache {
  readonly #kernel: Kernel;
  readonly #budgetBytes: number;
  /** Least recently used first. */
  readonly #residents = new Map<string, Resident>();

  constructor(kernel: Kernel, budgetBytes: number) {
    this.#kernel = kernel;
    this.#budgetBytes = budgetBytes;
  }

  /** The source's index, loaded if need be, with memory set aside for `growth` more hashes. */
  open(source: IndexSource, growth = 0): HashIndex {
    if (this.#residents.get(source.id)?.revision !== source.revision) this.evict(source.id);
    const resident = this.#residents.get(source.id);
    this.#residents.delete(source.id);

    const bytes = indexBytes(source.length + growth);
    this.#makeRoom(bytes);
    const index = resident?.index ?? this.#load(source);
    this.#residents.set(source.id, { index, revision: source.revision, bytes });
    return index;
  }

  /** The index as it was last opened or advanced, if it is still in memory. */
  resident(id: string): HashIndex | undefined {
    const resident = this.#residents.get(id);
    if (!resident) return undefined;
    this.#residents.delete(id);
    this.#residents.set(id, resident);
    return resident.index;
  }

  /** Declares that the open index has been given the changes that led to `revision`. */
  advance(id: string, revision: string): void {
    const resident = this.#residents.get(id);
    if (resident) resident.revision = revision;
  }

  evict(id: string): void {
    this.#residents.get(id)?.index.dispose();
    this.#residents.delete(id);
  }

  #makeRoom(bytes: number): void {
    let total = this.#residents.values().reduce((sum, resident) => sum + resident.bytes, bytes);
    for (const [id, resident] of this.#residents) {
      if (total <= this.#budgetBytes) return;
      total -= resident.bytes;
      this.evict(id);
    }
  }

  #load(source: IndexSource): HashIndex {
    const index = this.#kernel.createIndex(source.length);
    try {
      source.load(index);
      return index;
    } catch (error) {
      index.dispose();
      throw error;
    }
  }
}
