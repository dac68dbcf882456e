import { SlidingWindow, type WindowState } from "./sliding-window.ts";

export interface Policy {
  readonly limit: number;
  readonly periodMs: number;
  /** How long a key stays refused once it passes the limit. With 0, only the excess is refused. */
  readonly mitigationMs: number;
}

/** Everything known about one key. */
export interface Counter {
  readonly window: WindowState;
  readonly mitigatedUntil: number;
}

/** What one isolate saw of a key since its last report. */
export interface Report extends Counter {
  readonly key: string;
  readonly policy: Policy;
}

/** Adds a report to the shared counter, and starts a mitigation if the sum passes the limit. */
export function settle(stored: Counter | undefined, report: Report, now: number): Counter {
  const { limit, periodMs, mitigationMs } = report.policy;
  const window = new SlidingWindow(periodMs, stored?.window);
  window.merge(report.window);
  const known = Math.max(stored?.mitigatedUntil ?? 0, report.mitigatedUntil);
  const starts = known <= now && mitigationMs > 0 && window.estimate(now) > limit;
  return { window: window.state, mitigatedUntil: starts ? now + mitigationMs : known };
}

/** The time after which a counter affects no decision, and can be deleted. */
export function expiryOf(counter: Counter, policy: Policy): number {
  return Math.max(counter.mitigatedUntil, (counter.window.index + 2) * policy.periodMs);
}
