import type { HashMatch, Screening } from "@selvedge/contract/matcher";
import { inSessions } from "@selvedge/contract/session";
import { errorMessage, log } from "@selvedge/platform";
import { boundaryOf } from "@selvedge/platform/multipart";
import { ChunkReader, declaredLength } from "@selvedge/platform/streams";
import { bodyMemory } from "../../memory.ts";
import type { Visit } from "../../visit.ts";
import {
  FileExtractor,
  FormExtractor,
  type Found,
  MAX_SCREENED_BYTES,
  tooLarge,
} from "./extract.ts";
import { HeldUpload } from "./held-upload.ts";
import { recognise } from "./recognise.ts";
import { Unscreenable } from "./unscreenable.ts";

/** How long block mode waits for memory. In log mode the body flows on, so waiting saves none. */
const PATIENCE_MS = 10_000;
/** Images in one form. Each is a decode. */
const MAX_IMAGES_PER_BODY = 100;
/** An image is in memory as the bytes to pass on, as a part of a form, and joined. */
const COPIES = 3;

/** Content codings, with the names that the runtime has for them. */
const PACKINGS = new Map([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
  ["br", "brotli"],
]);
const CLAIMS_IMAGES = /^(?:image\/(?!svg)|multipart\/)/i;

export interface Check extends Screening {
  list: string;
  direction: "upload" | "response";
}

/** A body to check, with the headers that say how it is encoded. */
export interface Subject {
  body: ReadableStream | HeldUpload | null;
  headers: Headers;
}

/** Either a match, or why there is no answer. */
export type Finding = { match: HashMatch } | { failure: string };

export function refusesUnchecked({ mode, fail_closed }: Check): boolean {
  return mode === "block" && fail_closed;
}

/** The first match in a body, or else the last reason why some image was not checked. */
export async function examine(
  visit: Visit,
  check: Check,
  pending: Subject | Promise<Subject>,
): Promise<Finding | undefined> {
  const env = inSessions(visit.env, "IMAGES", "MATCHER");
  const { client } = visit;
  let finding: Finding | undefined;
  try {
    const subject = await pending;
    let count = 0;
    for await (const image of imagesIn(subject, check.mode === "block" ? PATIENCE_MS : 0)) {
      if (++count > MAX_IMAGES_PER_BODY) {
        throw new Unscreenable(`it holds over ${MAX_IMAGES_PER_BODY} images`);
      }
      try {
        if (image instanceof Unscreenable) throw image;
        const match = await recognise(env, check.list, image);
        if (match) return { match };
      } catch (error) {
        if (!(error instanceof Unscreenable)) throw error;
        // One broken file must not shield the others in its form, so the search goes on.
        finding = { failure: error.message };
        if (refusesUnchecked(check) && subject.body instanceof HeldUpload) subject.body.refuse();
      }
    }
    return finding;
  } catch (error) {
    if (error instanceof Unscreenable) return { failure: error.message };
    log("error", "screen.failed", { request_id: client.requestId, error: errorMessage(error) });
    return { failure: "the body broke off, or the matcher or the decoder did not answer" };
  }
}

/** The body itself, or the parts of its form. Any other body is read no further than its start. */
async function* imagesIn({ body, headers }: Subject, patienceMs: number): AsyncGenerator<Found> {
  if (!body) return;
  const type = headers.get("content-type") ?? "";
  const boundary = boundaryOf(type);
  const extractor = boundary === undefined ? new FileExtractor() : new FormExtractor(boundary);
  const isLongFile = !boundary && (declaredLength(headers) ?? 0) > MAX_SCREENED_BYTES;
  const packing = packingOf(headers);
  const reader = body instanceof HeldUpload ? body : new ChunkReader(unpacked(body, packing));
  using lease = bodyMemory.lease();
  try {
    for (let length = 0, hasEnded = false; !hasEnded && !extractor.isDone; ) {
      const bytes = await reader.read();
      hasEnded = !bytes;
      length += bytes?.length ?? 0;
      // A small body can unpack to any length.
      if (packing && length > MAX_SCREENED_BYTES) throw tooLarge();
      yield* extractor.push(bytes);
      if (isLongFile && extractor.held > 0) throw tooLarge();
      if (reader instanceof HeldUpload) await reader.clear(extractor.held);
      if (extractor.held === 0) lease.set(0);
      else if (!(await lease.reserve(COPIES * extractor.held, patienceMs))) {
        throw new Unscreenable("too many large images at once");
      }
    }
  } finally {
    if (reader instanceof ChunkReader) reader.cancel();
  }
  const isOpaque = !packing && (headers.get("content-encoding") ?? "identity") !== "identity";
  if (isOpaque && !extractor.isRecognised && CLAIMS_IMAGES.test(type)) {
    throw new Unscreenable("its content encoding is not gzip, deflate or br");
  }
}

export function packingOf(headers: Headers): string | undefined {
  return PACKINGS.get(headers.get("content-encoding")?.toLowerCase() ?? "");
}

function unpacked(body: ReadableStream, packing: string | undefined): ReadableStream {
  // The runtime's types do not list "brotli" yet.
  return packing ? body.pipeThrough(new DecompressionStream(packing as "gzip")) : body;
}
