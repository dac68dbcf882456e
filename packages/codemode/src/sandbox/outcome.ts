import { clip } from "@selvedge/openapi-index";
import { z } from "zod";
import { MAX_LOG_LENGTH } from "../limits.ts";
import type { Job, Outcome } from "./protocol.ts";

const MAX_NOTICES = 8;

const text = z.string().transform((value) => clip(value, MAX_LOG_LENGTH + 100));

const outcomeSchema = z.object({
  json: z.string().optional(),
  error: z.object({ message: text, line: z.int().optional() }).optional(),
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
