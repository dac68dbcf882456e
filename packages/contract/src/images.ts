import type { Thumbnails } from "@selvedge/hash-match/variants";
import type { ImageFailure, PolishOptions, Transform, TransformedImage } from "@selvedge/image-url";
import type { Service } from "./service.ts";
import type { SessionService } from "./session.ts";

/**
 * A file on its way to the images Worker. It is a stream because an RPC value stops at 32 MiB,
 * and so that a job takes none of that Worker's memory while it waits for its turn.
 */
export interface ImagePayload {
  stream: ReadableStream<Uint8Array>;
  length: number;
}

/** A payload can be sent once. */
export function payloadOf(bytes: Uint8Array): ImagePayload {
  const { readable, writable } = new FixedLengthStream(bytes.length);
  const writer = writable.getWriter();
  // A refused job never reads its payload; the call's result says why.
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {});
  return { stream: readable, length: bytes.length };
}

export type ImageResult<T> = ({ ok: true } & T) | ImageFailure;

export interface ImagesService extends Service, SessionService {
  /** `overlays` are the files of `transform.overlays`, in order. SVG is not handled here. */
  transform(
    source: ImagePayload,
    transform: Transform,
    overlays: ImagePayload[],
    requestId: string,
  ): Promise<ImageResult<TransformedImage>>;

  /** The same picture in fewer bytes. There is no `image` if the source cannot be improved. */
  polish(
    source: ImagePayload,
    options: PolishOptions,
    requestId: string,
  ): Promise<ImageResult<{ image?: TransformedImage }>>;

  /** The upright first frame in grey, stretched to the sizes that perceptual hashing takes. */
  thumbnail(source: ImagePayload): Promise<ImageResult<Thumbnails>>;
}
