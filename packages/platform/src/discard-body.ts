import { withDeadline } from "./deadline.ts";

const DISCARD_MS = 1_000;

/** A client that is still sending sees a reset instead of a refusal, so read the rest first. */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  await withDeadline(body.pipeTo(new WritableStream()), DISCARD_MS).catch(() => {});
}
