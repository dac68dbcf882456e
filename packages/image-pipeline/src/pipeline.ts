import type { PolishOptions, Transform, TransformedImage } from "@selvedge/image-url";
import { Engines, type ImageModules } from "./engine/engines.ts";
import { polishImage } from "./polish.ts";
import { readSource } from "./source.ts";
import { greyPreviews, greyThumbnail, type Previews } from "./thumbnail.ts";
import { transformImage } from "./transform.ts";

/**
 * Image processing within the memory of one isolate. Every method runs to its end without
 * yielding, so jobs never overlap, and throws only `ImageError`.
 *
 * @example
 * const pipeline = new ImagePipeline(modules);
 * const { bytes } = pipeline.transform(file, parseOptions("width=800,format=webp").transform);
 */
export class ImagePipeline {
  readonly #engines: Engines;

  constructor(modules: ImageModules) {
    this.#engines = new Engines(modules);
  }

  /** The most bytes of WebAssembly memory, in all modules, that any job has held. */
  get peakMemory(): number {
    return this.#engines.peakMemory;
  }

  /** `overlays` are the files of `transform.overlays`, in order. */
  transform(file: Uint8Array, transform: Transform, overlays: Uint8Array[] = []): TransformedImage {
    const engines = this.#engines;
    return engines.run(() =>
      transformImage(engines, readSource(file), transform, overlays.map(readSource)),
    );
  }

  /** The same picture in fewer bytes, or nothing if there is no such thing. */
  polish(file: Uint8Array, options: PolishOptions): TransformedImage | undefined {
    return this.#engines.run(() => polishImage(this.#engines, readSource(file), options));
  }

  /** The upright first frame on white, stretched to 64x64, as one byte of luma for each pixel. */
  thumbnail(file: Uint8Array): Uint8Array {
    return this.#engines.run(() => greyThumbnail(this.#engines, readSource(file)));
  }

  /** The same at 256x256: on white, and also on black if any of it is transparent. */
  previews(file: Uint8Array): Previews {
    return this.#engines.run(() => greyPreviews(this.#engines, readSource(file)));
  }
}
