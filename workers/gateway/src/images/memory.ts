import { ImageError, MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { Signal } from "../cache/signal.ts";

/** Jobs that must hold files in the gateway start only while less than this is held. */
export const ADMISSION_BYTES = 16_000_000;
/** Jobs that have started may grow to this together, so the largest always fits beside the rest. */
export const MAX_HELD_BYTES = ADMISSION_BYTES + MAX_SOURCE_BYTES;
/** How long a job waits for its turn. */
export const MAX_WAIT_MS = 30_000;

let heldInIsolate = 0;
const released = new Signal();

/** One job's share of the isolate's memory. */
export class MemoryShare implements Disposable {
  #bytes = 0;

  /** Waits until `bytes` more are free. A job that holds some already never waits: that could deadlock. */
  async admit(bytes: number): Promise<void> {
    const deadline = Date.now() + MAX_WAIT_MS;
    while (this.#bytes === 0 && heldInIsolate > 0 && heldInIsolate + bytes > ADMISSION_BYTES) {
      if (Date.now() > deadline) throw busy();
      await released.wait();
    }
    this.resize(this.#bytes + bytes);
  }

  growTo(bytes: number): void {
    if (bytes > this.#bytes) this.resize(bytes);
  }

  resize(bytes: number): void {
    const change = bytes - this.#bytes;
    if (change > 0 && heldInIsolate + change > MAX_HELD_BYTES) throw busy();
    heldInIsolate += change;
    this.#bytes = bytes;
    if (change < 0) released.notify();
  }

  [Symbol.dispose](): void {
    this.resize(0);
  }
}

function busy(): ImageError {
  return new ImageError("busy", "Too many large images are being read. Try again shortly");
}
