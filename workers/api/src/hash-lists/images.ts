import { payloadOf } from "@selvedge/contract/images";
import { hashToList, type Thumbnails, toHex } from "@selvedge/hash-match";
import { type ImageErrorKind, MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ApiError, operation, readBytes } from "../http/index.ts";
import { fromList, fromService, LIST, label, listParams, refuseForm } from "./common.ts";
import { listFull } from "./import.ts";

export const IMAGE_UPLOAD = { "image/*": "A JPEG, PNG, GIF, WebP, AVIF, HEIC, TIFF or BMP file" };

/** Any other failure to decode is the service's, not the file's. */
const STATUSES: Partial<Record<ImageErrorKind, 413 | 415 | 422>> = {
  fileTooBig: 413,
  imageTooLarge: 413,
  notAnImage: 415,
  unsupportedFormat: 415,
  decodeFailed: 422,
};

export async function decodeImage(env: Env, file: Uint8Array): Promise<Thumbnails> {
  const decoded = await fromService("The image decoder", env.IMAGES.thumbnail(payloadOf(file)));
  if (!decoded.ok) throw new ApiError(STATUSES[decoded.kind] ?? 503, decoded.message);
  return decoded;
}

export function unfit(): ApiError {
  return new ApiError(
    422,
    "The image is unfit for matching: it is blank, or too flat to tell from other images",
  );
}

export const addImage = operation({
  id: "hash-lists-add-image",
  method: "POST",
  path: `${LIST}/images`,
  summary: "Add an image to a hash list",
  description:
    "Only the image's perceptual hashes are kept: its own, and those of its crops if the list has variants. " +
    "A blank or flat image is refused as unfit.",
  scope: "hash_lists:write",
  params: listParams,
  query: z.object({ label: label.optional() }),
  upload: IMAGE_UPLOAD,
  result: z.object({
    hash: z.string(),
    added: z.boolean().describe("False if the list already held this very hash"),
  }),
  async handle({ env, params: { name }, query, request }) {
    refuseForm(request);
    const picture = hashToList(await decodeImage(env, await readBytes(request, MAX_SOURCE_BYTES)));
    if (!picture) throw unfit();
    const { hash, variants } = picture;
    const entries = {
      hashes: hash,
      labels: [query.label ?? null],
      variants: new Map([[0, variants]]),
    };
    const { added, refused } = await fromList(name, env.MATCHER.add(name, entries));
    if (refused > 0) throw listFull(name);
    return { hash: toHex(hash), added: added > 0 };
  },
});
