import { ImageError } from "@selvedge/image-url";

export interface QueueLimits {
  /** Bytes that the admitted jobs may hold together. A larger job is admitted alone. */
  capacity: number;
  /** Jobs that may wait. They hold no image data here, only a place. */
  length: number;
  /** How long a job may wait. */
  waitMs: number;
  /** When a job that never ended stops counting, as after the runtime has killed its request. */
  leaseMs: number;
}

interface Ticket {
  bytes: number;
  admit(): void;
}

/** Admits jobs in the order of their arrival, as far as their files fit in memory together. */
export class JobQueue {
  readonly #limits: QueueLimits;
  readonly #waiting = new Set<Ticket>();
  /** With the time at which each lease ends. */
  readonly #admitted = new Map<Ticket, number>();

  constructor(limits: QueueLimits) {
    this.#limits = limits;
  }

  async run<T>(bytes: number, job: () => Promise<T>): Promise<T> {
    this.#admitWhatFits();
    if (this.#waiting.size >= this.#limits.length) {
      throw new ImageError("busy", "Too many images are waiting to be processed");
    }
    const { promise: admission, resolve, reject } = Promise.withResolvers<void>();
    const ticket = { bytes, admit: resolve };
    const timer = setTimeout(
      () => reject(new ImageError("busy", "The image waited too long to be processed")),
      this.#limits.waitMs,
    );
    try {
      this.#waiting.add(ticket);
      this.#admitWhatFits();
      await admission.finally(() => clearTimeout(timer));
      return await job();
    } finally {
      this.#waiting.delete(ticket);
      this.#admitted.delete(ticket);
      this.#admitWhatFits();
    }
  }

  #admitWhatFits(): void {
    const now = Date.now();
    let held = 0;
    for (const [ticket, leaseEnd] of this.#admitted) {
      if (leaseEnd <= now) this.#admitted.delete(ticket);
      else held += ticket.bytes;
    }
    for (const ticket of this.#waiting) {
      held += ticket.bytes;
      if (held > this.#limits.capacity && this.#admitted.size > 0) return;
      this.#waiting.delete(ticket);
      this.#admitted.set(ticket, now + this.#limits.leaseMs);
      ticket.admit();
    }
  }
}
