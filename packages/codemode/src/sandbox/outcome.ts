import { clip } from "@selvedge/openapi-index";
import { z } from "zod";
import { jsonBytes } from "../json.ts";
import { MAX_IMAGE_BYTES, MAX_IMAGES, MAX_LOG_LENGTH } from "../limits.ts";
import type { Job, Outcome } from "./protocol.ts";

const MAX_NOTICES = 8;
const MAX_LINES = 3;
const MAX_TAPE_BYTES = 200_000;

const text = z.string().transform((value) => clip(value, MAX_LOG_LENGTH + 100));

const outcomeSchema = z.object({
  json: z.string().optional(),
  whole: z.string().optional(),
  images: z
    .array(z.object({ mimeType: z.string().max(20), data: z.base64().max(2 * MAX_IMAGE_BYTES) }))
    .max(MAX_IMAGES)
    .optional(),
  error: z
    .object({
      message: text,
      lines: z
        .array(z.int())
        .transform((all) => all.slice(0, MAX_LINES))
        .optional(),
    })
    .optional(),
  tape: z
    .record(z.string(), z.array(z.union([z.string(), z.number()])))
    .transform((tape) => (jsonBytes(tape) <= MAX_TAPE_BYTES ? tape : {}))
    .optional(),
  logs: text.optional(),
  notices: z
    .array(text)
    .transform((all) => all.slice(-MAX_NOTICES))
    .optional(),
});

/** A script shares its globals with the guest, so nothing that comes back is taken on trust. */
export function checkOutcome(outcome: unknown, job: Job): Outcome {
  const { data } = outcomeSchema.safeParse(outcome);
  const valid = data?.error || (data?.json && data.json.length <= job.maxResultLength);
  return valid ? data : { error: { message: "The script broke the sandbox's own runtime." } };
}
