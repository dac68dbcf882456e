/** The longest that anything is remembered, and so the longest that another isolate's change is missed. */
export const HOT_MS = 1000;
/** Bytes of keys and values that are held at once. */
export const HOT_SET_BYTES = 8 * 1024 * 1024;

/** A key that has been asked for in this second. */
export interface HotSlot<Value> {
  /** It had been asked for before, so its value is worth keeping. */
  isHot: boolean;
  value?: Value;
}

/**
 * Holds what is asked for repeatedly, for the rest of a second. Everything is forgotten at once,
 * which needs no eviction order, and lets what is read once pass by at no cost.
 */
export class HotSet<Value> {
  #slots = new Map<string, HotSlot<Value>>();
  #bytes = 0;
  #startedAt = Number.NEGATIVE_INFINITY;

  /** Take the slot before reading the value: if the key is forgotten meanwhile, so is the slot. */
  touch(key: string, now: number): HotSlot<Value> {
    if (Math.abs(now - this.#startedAt) >= HOT_MS) {
      this.#slots = new Map();
      this.#bytes = 0;
      this.#startedAt = now;
    }
    const known = this.#slots.get(key);
    if (known) {
      known.isHot = true;
      return known;
    }
    const slot = { isHot: false };
    if (this.#take(key.length)) this.#slots.set(key, slot);
    return slot;
  }

  keep(slot: HotSlot<Value>, value: Value, bytes: number): void {
    if (slot.value === undefined && this.#take(bytes)) slot.value = value;
  }

  forget(key: string): void {
    this.#slots.delete(key);
  }

  #take(bytes: number): boolean {
    if (this.#bytes + bytes > HOT_SET_BYTES) return false;
    this.#bytes += bytes;
    return true;
  }
}
