import { WorkerEntrypoint } from "cloudflare:workers";
import avifEncoder from "@jsquash/avif/codec/enc/avif_enc.wasm";
import webpEncoder from "@jsquash/webp/codec/enc/webp_enc_simd.wasm";
import type { ImagePayload, ImageResult, ImagesService } from "@selvedge/contract/images";
import { ImagePipeline } from "@selvedge/image-pipeline";
import { ImageError, type PolishOptions, type Transform } from "@selvedge/image-url";
import { errorMessage, log } from "@selvedge/platform";
import core from "@selvedge/wasm/image.wasm";
import { checkedLength, discardPayloads, freeFiles, readPayloads } from "./payload.ts";
import { JobQueue } from "./queue.ts";

const pipeline = new ImagePipeline({ core, webpEncoder, avifEncoder });

// The pipeline never yields, so one job at a time holds pixels. Files arrive side by side, in the
// memory that its budget leaves, so that a slow origin does not hold up the others.
const queue = new JobQueue({ capacity: 8 * 2 ** 20, length: 256, waitMs: 30_000, leaseMs: 45_000 });

async function runJob<T>(
  payloads: ImagePayload[],
  work: (...files: Uint8Array[]) => T,
): Promise<ImageResult<T>> {
  try {
    const job = async () => {
      const files = await readPayloads(payloads);
      try {
        return work(...files);
      } finally {
        freeFiles(files);
      }
    };
    return { ok: true, ...(await queue.run(checkedLength(payloads), job)) };
  } catch (error) {
    discardPayloads(payloads);
    if (!(error instanceof ImageError)) throw error;
    if (error.cause)
      log("error", "image_failed", { code: error.code, cause: errorMessage(error.cause) });
    return error.toFailure();
  }
}

export default class extends WorkerEntrypoint implements ImagesService {
  async ping(): Promise<void> {}

  transform(source: ImagePayload, transform: Transform, overlays: ImagePayload[]) {
    return this.#run([source, ...overlays], (file, ...overlayFiles) =>
      pipeline.transform(file, transform, overlayFiles),
    );
  }

  polish(source: ImagePayload, options: PolishOptions) {
    return this.#run([source], (file) => ({ image: pipeline.polish(file, options) }));
  }

  thumbnail(source: ImagePayload) {
    return this.#run([source], (file) => ({ pixels: pipeline.thumbnail(file) }));
  }

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }

  #run<T>(payloads: ImagePayload[], work: (...files: Uint8Array[]) => T): Promise<ImageResult<T>> {
    const result = runJob(payloads, work);
    // If the caller goes away, the job must still live to pass its turn on.
    this.ctx.waitUntil(result);
    return result;
  }
}
