import { KeyedLimiter } from "@selvedge/rate-limit";
import { z } from "zod";
import { Refusal, type Route } from "./exchange.ts";
import { describeSender, readSubmission } from "./submission.ts";

const RESULTS_PER_MINUTE = 20;
const MAX_BPS = 1e12;
const MAX_LATENCY_MS = 60_000;

const rate = z.number().positive().max(MAX_BPS);
const latency = z.number().min(0).max(MAX_LATENCY_MS);

const resultSchema = z.object({
  version: z.literal(1),
  client: z.enum(["browser", "cli"]),
  downloadBps: rate.optional(),
  uploadBps: rate.optional(),
  latencyMs: latency,
  jitterMs: latency.optional(),
  downloadLatencyMs: latency.optional(),
  uploadLatencyMs: latency.optional(),
  packetLoss: z.number().min(0).max(1).optional(),
});

const limiter = new KeyedLimiter({ limit: RESULTS_PER_MINUTE, periodMs: 60_000 });

/** `POST /_edge/speed/results`. Results are few, so each is stored before it is acknowledged. */
export const storeResult: Route = async (exchange) => {
  const { version: _, ...result } = await readSubmission(exchange, limiter, resultSchema);
  const event = {
    ...result,
    ...describeSender(exchange),
    network: exchange.client.geo.asOrganization,
  };
  try {
    await exchange.env.ANALYTICS.ingest({
      id: crypto.randomUUID(),
      dataset: "speed",
      events: [event],
    });
  } catch {
    throw new Refusal(503, "The analytics are not answering.", { "retry-after": "5" });
  }
  return new Response(null, { status: 204 });
};
