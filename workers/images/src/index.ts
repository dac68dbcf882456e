import { WorkerEntrypoint } from "cloudflare:workers";
import webpEncoder from "@jsquash/webp/codec/enc/webp_enc_simd.wasm";
import type { ImagePayload, ImageResult, ImagesService } from "@selvedge/contract/images";
import { sessionOf } from "@selvedge/contract/session";
import { ImagePipeline } from "@selvedge/image-pipeline";
import { ImageError, type PolishOptions, type Transform } from "@selvedge/image-url";
import { errorMessage, log } from "@selvedge/platform";
import { MemoryBudget } from "@selvedge/platform/lease";
import core from "@selvedge/wasm/image.wasm";
import faceModel from "@vladmandic/face-api/model/tiny_face_detector_model.bin";
import { checkedLength, discardPayloads, freeFiles, readPayloads } from "./payload.ts";

const pipeline = new ImagePipeline({ core, webpEncoder, faceModel });

// The pipeline never yields, so one job at a time holds pixels. Files arrive side by side, in the
// memory that its budget leaves, so that a slow origin does not hold up the others.
const fileMemory = new MemoryBudget({ bytes: 8 * 2 ** 20, leaseMs: 45_000 });
/** A job that waits holds no image data here, only a place. */
const MAX_JOBS = 256;
const MAX_WAIT_MS = 30_000;

async function runJob<T>(
  payloads: ImagePayload[],
  work: (...files: Uint8Array[]) => T,
  requestId?: string,
): Promise<ImageResult<T>> {
  try {
    const length = checkedLength(payloads);
    if (fileMemory.jobs >= MAX_JOBS) {
      throw new ImageError("busy", "Too many images are waiting to be processed");
    }
    using lease = fileMemory.lease();
    if (!(await lease.reserve(length, MAX_WAIT_MS))) {
      throw new ImageError("busy", "The image waited too long to be processed");
    }
    const files = await readPayloads(payloads);
    try {
      return { ok: true, ...work(...files) };
    } finally {
      freeFiles(files);
    }
  } catch (error) {
    discardPayloads(payloads);
    if (!(error instanceof ImageError)) throw error;
    if (error.cause)
      log("error", "images.failed", {
        request_id: requestId,
        code: error.code,
        cause: errorMessage(error.cause),
      });
    return error.toFailure();
  }
}

export default class extends WorkerEntrypoint implements ImagesService {
  async ping(): Promise<void> {}

  transform(
    source: ImagePayload,
    transform: Transform,
    overlays: ImagePayload[],
    requestId: string,
  ) {
    const work = (file: Uint8Array, ...drawn: Uint8Array[]) =>
      pipeline.transform(file, transform, drawn);
    return this.#finish(runJob([source, ...overlays], work, requestId));
  }

  polish(source: ImagePayload, options: PolishOptions, requestId: string) {
    return this.#finish(
      runJob([source], (file) => ({ image: pipeline.polish(file, options) }), requestId),
    );
  }

  thumbnail(source: ImagePayload) {
    const work = (file: Uint8Array) => ({
      pixels: pipeline.thumbnail(file),
      ...pipeline.previews(file),
    });
    return this.#finish(runJob([source], work));
  }

  session() {
    return sessionOf(this);
  }

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }

  /** If the caller goes away, the job must still live to pass its turn on. */
  #finish<T>(job: Promise<T>): Promise<T> {
    this.ctx.waitUntil(job);
    return job;
  }
}
