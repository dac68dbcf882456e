import type { ZoneChanges } from "./documents.ts";
import { ZoneSnapshot } from "./snapshot.ts";

/** How often a busy gateway isolate asks for changes, and how often a relay does. */
export const REFRESH_EVERY_MS = 1000;
/** Each takes its share of the isolates' calls: 125 a second from 2,000 isolates. */
export const RELAYS = 16;

export function relayName(random = Math.random): string {
  return `relay-${Math.floor(random() * RELAYS)}`;
}

/** A relay's copy of the zone. However many isolates ask, it asks the zone once a second. */
export class ZoneMirror {
  readonly #pull: (revision: number) => Promise<ZoneChanges>;
  #snapshot = new ZoneSnapshot({ revision: 0, documents: [] });
  #latest: { at: number; done: Promise<void> } | undefined;

  constructor(pull: (revision: number) => Promise<ZoneChanges>) {
    this.#pull = pull;
  }

  /** Rejects if the zone could not be read, so that no isolate takes an old copy for current. */
  async changesSince(since: number): Promise<ZoneChanges> {
    const now = Date.now();
    if (!this.#latest || now - this.#latest.at >= REFRESH_EVERY_MS) {
      const done = this.#pull(this.#snapshot.revision).then((changes) => {
        this.#snapshot = this.#snapshot.with(changes);
      });
      this.#latest = { at: now, done };
    }
    await this.#latest.done;
    const { revision, documents } = this.#snapshot.toJSON();
    return { revision, documents: documents.filter((stored) => stored.revision > since) };
  }
}
