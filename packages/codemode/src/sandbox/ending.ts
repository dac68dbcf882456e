import { z } from "zod";
import { clip } from "../failure.ts";
import { MAX_LOG_LENGTH } from "../limits.ts";
import type { Job, Outcome } from "./protocol.ts";

export interface Run {
  started: boolean;
  /** Another script ran at the same time, and so may be the cause of a stall or a crash. */
  shared: boolean;
}

export type Ending = { type: "done"; outcome: unknown } | { type: "late" | "lost" | "cancelled" };

const CROWDED = "Another script shared the sandbox and may be the cause, so trying again may work.";

const text = z.string().transform((value) => clip(value, MAX_LOG_LENGTH + 100));

// A script shares its globals with the guest, so nothing that comes back is taken on trust.
const outcomeSchema = z.object({
  json: z.string().optional(),
  error: z.object({ message: text, line: z.int().optional() }).optional(),
  logs: text.optional(),
  notices: z.array(text).max(8).optional(),
});

/** How a run ended, as the agent should hear it. */
export function explain(ending: Ending, run: Run, job: Job): Outcome {
  const failure = (message: string) => ({
    error: { message: run.shared ? `${message} ${CROWDED}` : message },
  });
  if (ending.type === "done") {
    const { data } = outcomeSchema.safeParse(ending.outcome);
    const valid = data?.error || (data?.json && data.json.length <= job.maxResultLength);
    return valid ? data : { error: { message: "The script broke the sandbox's own runtime." } };
  }
  if (ending.type === "cancelled") return { error: { message: "The client cancelled the call." } };
  if (!run.started) return failure("The sandbox is unavailable, so the script was not run.");
  return failure(
    ending.type === "late"
      ? `Timed out after ${job.timeoutMs} ms without yielding. Look for a regular expression that backtracks, or for work on very large values.`
      : "The sandbox was stopped while the script ran, most likely for using too much memory.",
  );
}
