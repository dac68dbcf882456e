/** The share of the capacity in which new entries wait to be asked for again. */
const PROBATION_SHARE = 0.1;
const MAX_USES = 3;

interface Slot<Value> {
  value: Value;
  size: number;
  uses: number;
}

/** An entry as `entries` gives it and `restore` takes it. */
export type SavedSlot<Value> = [key: string, slot: Slot<Value>, isMain: boolean];

/**
 * A size-bounded map with S3-FIFO eviction (Yang and others, 2023). What is read only once leaves
 * through a small queue, so a crawler cannot push out the files that visitors keep asking for.
 */
export class S3Fifo<Value> {
  capacity: number;
  readonly #onEvict: (key: string, value: Value) => void;
  readonly #small = new Queue<Slot<Value>>();
  readonly #main = new Queue<Slot<Value>>();
  /** Keys that left the small queue unused. One that comes back soon goes to the main queue. */
  readonly #ghosts = new Queue<{ size: number }>();

  constructor(capacity: number, onEvict: (key: string, value: Value) => void = () => {}) {
    this.capacity = capacity;
    this.#onEvict = onEvict;
  }

  get size(): number {
    return this.#small.size + this.#main.size;
  }

  get count(): number {
    return this.#small.slots.size + this.#main.slots.size;
  }

  /** Counts as a use. */
  get(key: string): Value | undefined {
    const slot = this.#slotOf(key);
    if (slot && slot.uses < MAX_USES) slot.uses++;
    return slot?.value;
  }

  /** A new value for a known key keeps that key's standing. */
  set(key: string, value: Value, size: number): void {
    const uses = this.#slotOf(key)?.uses ?? 0;
    const isMain = this.#main.slots.has(key) || this.#ghosts.delete(key);
    this.delete(key);
    this.shrinkTo(this.capacity - size);
    this.restore([key, { value, size, uses }, isMain]);
  }

  delete(key: string): boolean {
    return this.#main.delete(key) || this.#small.delete(key);
  }

  shrinkTo(size: number): void {
    while (this.size > Math.max(0, size)) {
      const isSmallFull = this.#small.size > this.capacity * PROBATION_SHARE;
      const queue = isSmallFull || this.#main.size === 0 ? this.#small : this.#main;
      const [key, slot] = queue.shift();
      if (slot.uses > 0) {
        slot.uses = queue === this.#main ? slot.uses - 1 : 0;
        this.#main.push(key, slot);
        continue;
      }
      if (queue === this.#small) this.#ghosts.push(key, { size: slot.size });
      while (this.#ghosts.size > this.capacity) this.#ghosts.shift();
      this.#onEvict(key, slot.value);
    }
  }

  *entries(): Generator<SavedSlot<Value>> {
    for (const [key, slot] of this.#main.slots) yield [key, slot, true];
    for (const [key, slot] of this.#small.slots) yield [key, slot, false];
  }

  /** Adds an entry without making room for it. */
  restore([key, slot, isMain]: SavedSlot<Value>): void {
    (isMain ? this.#main : this.#small).push(key, slot);
  }

  #slotOf(key: string): Slot<Value> | undefined {
    return this.#main.slots.get(key) ?? this.#small.slots.get(key);
  }
}

class Queue<Entry extends { size: number }> {
  readonly slots = new Map<string, Entry>();
  size = 0;
  /** Kept, because a new iterator would first step over every entry that has been deleted. */
  #front = this.slots.entries();

  push(key: string, entry: Entry): void {
    this.delete(key);
    this.slots.set(key, entry);
    this.size += entry.size;
  }

  /** The queue must not be empty. */
  shift(): [string, Entry] {
    const oldest = this.#front.next().value as [string, Entry];
    this.delete(oldest[0]);
    return oldest;
  }

  delete(key: string): boolean {
    this.size -= this.slots.get(key)?.size ?? 0;
    return this.slots.delete(key);
  }
}
