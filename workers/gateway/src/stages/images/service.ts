import { ImageError, type ImageFailure } from "@selvedge/image-url";
import { errorMessage, log, withDeadline } from "@selvedge/platform";

/** How long a job may take, with its time in the queue. */
export const JOB_DEADLINE_MS = 90_000;

/** Awaits a call to the images Worker, and turns every way it can fail into an `ImageError`. */
export async function resultOf<Result extends { ok: true }>(
  call: Promise<Result | ImageFailure>,
  requestId: string,
): Promise<Result> {
  const result = await withDeadline(call, JOB_DEADLINE_MS).catch((cause: unknown) => {
    log("warn", "images.unavailable", { request_id: requestId, error: errorMessage(cause) });
    throw new ImageError("serviceUnavailable", "The image service did not answer", { cause });
  });
  if (!result.ok) throw new ImageError(result.kind, result.message, { status: result.status });
  return result;
}
