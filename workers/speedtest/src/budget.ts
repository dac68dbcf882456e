import { BUDGET_HEADER } from "@selvedge/contract/speed";
import { clientKey, KeyedLimiter } from "@selvedge/rate-limit";
import { type Exchange, Refusal } from "./exchange.ts";

/** One transfer, either way. It is LibreSpeed's largest; `@cloudflare/speedtest` stops at 250 MB. */
export const MAX_TRANSFER_BYTES = 2 ** 30;

const HOUR_MS = 3_600_000;

let current: { megabytes: number; limiter: KeyedLimiter } | undefined;

/** Undefined when the owner has removed the limit. A changed budget starts everyone afresh. */
function budgetOf({ request }: Exchange) {
  const megabytes = Number(request.headers.get(BUDGET_HEADER));
  if (megabytes === 0) return undefined;
  if (current?.megabytes !== megabytes) {
    current = {
      megabytes,
      limiter: new KeyedLimiter({ limit: megabytes * 1e6, periodMs: HOUR_MS }),
    };
  }
  return current;
}

/** Charges the client for `bytes`, or refuses with a 429. Latency probes are always free. */
export function spend(exchange: Exchange, bytes: number): void {
  const budget = budgetOf(exchange);
  if (!budget || bytes === 0) return;
  const decision = budget.limiter.take(clientKey(exchange.client.ip), Date.now(), bytes);
  if (decision.allowed) return;
  throw new Refusal(
    429,
    `This would exceed the speed test's budget of ${budget.megabytes} MB an hour for one address.`,
    {
      "retry-after": String(decision.retryAfterSeconds),
    },
  );
}

export function remainingBytes(exchange: Exchange): number | null {
  return budgetOf(exchange)?.limiter.remaining(clientKey(exchange.client.ip), Date.now()) ?? null;
}
