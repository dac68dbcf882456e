import { EDITS, hashToMatch } from "@selvedge/hash-match";
import { sniffFormat } from "@selvedge/image-pipeline/formats";
import { MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { z } from "zod";
import { ApiError, operation, readBytes, validate } from "../http/index.ts";
import { parseJson } from "../http/input.ts";
import {
  fromList,
  hashes,
  LIST,
  listParams,
  MAX_JSON_BYTES,
  refuseForm,
  threshold,
} from "./common.ts";
import { decodeImage, IMAGE_UPLOAD, unfit } from "./images.ts";

const queries = z.strictObject({ hashes, threshold: threshold.optional() });

export const match = operation({
  id: "hash-lists-match",
  method: "POST",
  path: `${LIST}/match`,
  summary: "Match hashes, or an image, against a hash list",
  description:
    "Gives, for each query, the nearest hash within the threshold or null. An image is one query. " +
    "A distance equal to the threshold matches, and a tie goes to the hash added first.",
  scope: "hash_lists:read",
  params: listParams,
  query: z.object({
    threshold: z.string().trim().min(1).pipe(z.coerce.number()).pipe(threshold).optional(),
  }),
  body: queries,
  upload: { ...IMAGE_UPLOAD, "*/*": "An image or the JSON, told apart by their first bytes" },
  result: z.array(
    z
      .object({
        label: z.string().nullable(),
        distance: z.number(),
        squared_distance: z.int(),
        edits: z
          .array(z.enum(EDITS))
          .optional()
          .describe("How the query differs from the picture that was listed, if it was edited"),
      })
      .nullable(),
  ),
  async handle({ env, params: { name }, query, request }) {
    refuseForm(request);
    const bytes = await readBytes(request, MAX_SOURCE_BYTES);
    // `curl -d` labels JSON and images alike as a form, so the bytes decide.
    if (sniffFormat(bytes) || request.headers.get("content-type")?.startsWith("image/")) {
      const picture = hashToMatch(await decodeImage(env, bytes));
      if (picture.length === 0) throw unfit();
      return fromList(name, env.MATCHER.matchPicture(name, picture, query.threshold));
    }
    if (bytes.length > MAX_JSON_BYTES) {
      throw new ApiError(413, `The body is over the limit of ${MAX_JSON_BYTES} bytes`);
    }
    const { hashes, threshold = query.threshold } = validate(queries, parseJson(bytes), "body");
    return fromList(name, env.MATCHER.match(name, hashes, threshold));
  },
});
