import { withDeadline } from "@selvedge/platform/deadline";
import { BodyReader, type Start } from "./body-reader.ts";
import { MAX_BODY_BYTES } from "./values.ts";

/** Fields may follow files, so a form is read this far. The origin gets none of it until then. */
export const MAX_FORM_BYTES = 8 * 1024 * 1024;
/** All the large forms that an isolate is reading. Each is in memory twice meanwhile. */
export const MAX_HELD_BYTES = 2 * MAX_FORM_BYTES;
/** So that a slow sender cannot keep that memory from the others. */
export const FORM_PATIENCE_MS = 30_000;

/** They expire too, because the runtime may cancel a request without running its `finally`. */
const holds = new Set<{ bytes: number; expires: number }>();

/** A whole multipart form if size, memory and time allow; otherwise as much as has been read. */
export async function formStart(request: Request): Promise<Start> {
  const reader = new BodyReader(request);
  const bytes = Number(request.headers.get("content-length")) || MAX_FORM_BYTES;
  const isLarge = await reader.readPast(MAX_BODY_BYTES);
  if (isLarge && bytes <= MAX_FORM_BYTES && heldBytes() + bytes <= MAX_HELD_BYTES) {
    const hold = { bytes, expires: Date.now() + FORM_PATIENCE_MS };
    holds.add(hold);
    await withDeadline(reader.readPast(bytes), FORM_PATIENCE_MS).catch(() => {});
    holds.delete(hold);
  }
  return reader.finish(MAX_FORM_BYTES);
}

function heldBytes(): number {
  let total = 0;
  for (const hold of holds) {
    if (hold.expires < Date.now()) holds.delete(hold);
    else total += hold.bytes;
  }
  return total;
}
