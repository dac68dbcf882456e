import { payloadOf } from "@selvedge/contract/images";
import { MIN_DETAIL_TO_LIST, perceptualHash, toHex } from "@selvedge/hash-match";
import { type ImageErrorKind, MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ApiError, operation, readBytes } from "../http/index.ts";
import { fromList, fromService, LIST, label, listParams, refuseForm } from "./common.ts";
import { listFull } from "./import.ts";

export const IMAGE_UPLOAD = { "image/*": "A JPEG, PNG, GIF, WebP or AVIF file" };

/** Any other failure to decode is the service's, not the file's. */
const STATUSES: Partial<Record<ImageErrorKind, 413 | 415 | 422>> = {
  fileTooBig: 413,
  imageTooLarge: 413,
  notAnImage: 415,
  unsupportedFormat: 415,
  decodeFailed: 422,
};

export async function hashImage(env: Env, file: Uint8Array, minDetail: number) {
  const thumbnail = await fromService("The image decoder", env.IMAGES.thumbnail(payloadOf(file)));
  if (!thumbnail.ok) throw new ApiError(STATUSES[thumbnail.kind] ?? 503, thumbnail.message);
  const { hash, detail } = perceptualHash(thumbnail.pixels);
  if (detail < minDetail) {
    throw new ApiError(
      422,
      "The image is unfit for matching: it is blank, or too flat to tell from other images",
    );
  }
  return hash;
}

export const addImage = operation({
  id: "hash-lists-add-image",
  method: "POST",
  path: `${LIST}/images`,
  summary: "Add an image to a hash list",
  description:
    "Only the image's perceptual hash is kept. A blank or flat image is refused as unfit.",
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
    const hash = await hashImage(
      env,
      await readBytes(request, MAX_SOURCE_BYTES),
      MIN_DETAIL_TO_LIST,
    );
    const entries = { hashes: hash, labels: [query.label ?? null] };
    const { added, refused } = await fromList(name, env.MATCHER.add(name, entries));
    if (refused > 0) throw listFull(name);
    return { hash: toHex(hash), added: added > 0 };
  },
});
