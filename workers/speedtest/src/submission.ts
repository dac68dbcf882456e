import { describeUserAgent } from "@selvedge/analytics";
import { clientKey, type KeyedLimiter } from "@selvedge/rate-limit";
import { z } from "zod";
import { type Exchange, Refusal } from "./exchange.ts";

/** A real report has about 200 bytes, plus its page's path. */
export const MAX_SUBMISSION_BYTES = 4096;

/** Reads what an anonymous client reports: counted first, then bounded, then validated. */
export async function readSubmission<T>(
  { request, client }: Exchange,
  limiter: KeyedLimiter,
  schema: z.ZodType<T>,
): Promise<T> {
  const decision = limiter.take(clientKey(client.ip), Date.now());
  if (!decision.allowed) {
    const retryAfter = String(decision.retryAfterSeconds);
    throw new Refusal(429, "This address has sent too many reports.", {
      "retry-after": retryAfter,
    });
  }
  const parsed = schema.safeParse(await readJson(request));
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}

async function readJson({ body }: Request): Promise<unknown> {
  const room = new Uint8Array(MAX_SUBMISSION_BYTES + 1);
  const read = await body?.getReader({ mode: "byob" }).readAtLeast(room.length, room);
  const bytes = read?.value ?? new Uint8Array();
  if (bytes.length > MAX_SUBMISSION_BYTES) {
    throw new Refusal(413, `A report may have at most ${MAX_SUBMISSION_BYTES} bytes.`);
  }
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal(400, "The body is not JSON.");
  }
}

/** All that is stored about who sent a report. The address is not part of it. */
export function describeSender({ request, client }: Exchange) {
  const { country, colo, asn } = client.geo;
  return {
    time: Date.now(),
    country,
    colo,
    asn,
    ...describeUserAgent(request.headers.get("user-agent") ?? ""),
  };
}
