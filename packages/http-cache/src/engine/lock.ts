import type { MemoryBudget } from "@selvedge/platform/lease";
import QuickLRU from "quick-lru";
import { Fill, LOST_AFTER_MS } from "./fill.ts";
import type { Lookup } from "./lookup.ts";

const HIT_FOR_PASS_MS = 120_000;
const HIT_FOR_PASS_KEYS = 1024;
const NONE: readonly Fill[] = [];

/** The fills under way, by key, so that concurrent misses make one upstream request. */
export class CacheLock {
  readonly #budget: MemoryBudget;
  readonly #fills = new Map<string, readonly Fill[]>();
  readonly #hitForPass = new QuickLRU<string, true>({
    maxSize: HIT_FOR_PASS_KEYS,
    maxAge: HIT_FOR_PASS_MS,
  });
  #sweptAt = 0;

  constructor(budget: MemoryBudget) {
    this.#budget = budget;
  }

  fillsOf(key: string): readonly Fill[] {
    return this.#fills.get(key) ?? NONE;
  }

  begin(lookup: Lookup, { isShared } = { isShared: true }): Fill {
    this.#sweep();
    const { key } = lookup;
    const fill: Fill = new Fill(lookup, this.#budget, () => {
      const others = this.fillsOf(key).filter((each) => each !== fill);
      if (others.length > 0) this.#fills.set(key, others);
      else this.#fills.delete(key);
    });
    fill.isShared = isShared;
    this.#fills.set(key, [...this.fillsOf(key), fill]);
    return fill;
  }

  /**
   * Whether such requests lately got responses that could not be shared. They then go upstream
   * side by side, as waiting for one another would gain nothing.
   */
  isHitForPass(lookup: Lookup, isPersonal: boolean): boolean {
    return this.#hitForPass.has(kindOf(lookup, isPersonal));
  }

  setHitForPass(lookup: Lookup, isPersonal: boolean, isPass: boolean): void {
    if (isPass) this.#hitForPass.set(kindOf(lookup, isPersonal), true);
    else this.#hitForPass.delete(kindOf(lookup, isPersonal));
  }

  #sweep(): void {
    if (Date.now() - this.#sweptAt <= LOST_AFTER_MS) return;
    this.#sweptAt = Date.now();
    for (const fill of [...this.#fills.values()].flat()) fill.endIfLost();
  }
}

/** A signed-in visitor's page says nothing of what a rule stores for the others at the same URL. */
function kindOf({ key, variant }: Lookup, isPersonal: boolean): string {
  return `${isPersonal} ${key}\n${variant}`;
}
