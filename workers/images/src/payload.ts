import type { ImagePayload } from "@selvedge/contract/images";
import { ImageError, MAX_STREAMED_BYTES } from "@selvedge/image-url";
import { withDeadline } from "@selvedge/platform";

/** A file may come straight from its origin. While it does, it takes room that others wait for. */
const READ_TIMEOUT_MS = 30_000;

export function checkedLength(payloads: ImagePayload[]): number {
  const total = payloads.reduce((sum, { length }) => sum + length, 0);
  if (total <= MAX_STREAMED_BYTES) return total;
  const what = payloads.length > 1 ? "The image and its overlays are" : "The image is";
  throw new ImageError("fileTooBig", `${what} over the limit of ${MAX_STREAMED_BYTES / 1e6} MB`);
}

/** Reads into one buffer of the stated length, so that the file is never held twice. */
async function read({ stream, length }: ImagePayload): Promise<Uint8Array> {
  const reader = stream.getReader({ mode: "byob" });
  try {
    // Asking for a byte more reads on to the end, which lets the sender finish in good order.
    const reading = reader.readAtLeast(length + 1, new Uint8Array(length + 1));
    const { value = new Uint8Array() } = await withDeadline(reading, READ_TIMEOUT_MS);
    if (value.length === length) return value;
    throw new Error(`${value.length} bytes arrived, not ${length}`);
  } catch (cause) {
    reader.cancel().catch(() => {});
    throw new ImageError("downloadCutOff", "The image did not arrive whole", { cause });
  }
}

export const readPayloads = (payloads: ImagePayload[]) => Promise.all(payloads.map(read));

/** Frees these at once: the next large file must not have to wait for a garbage collection. */
export function freeFiles(files: Uint8Array[]): void {
  for (const { buffer } of files) (buffer as ArrayBuffer).transfer(0);
}

/** Tells the senders of a refused job to stop. */
export function discardPayloads(payloads: ImagePayload[]): void {
  for (const { stream } of payloads) if (!stream.locked) stream.cancel().catch(() => {});
}
