import { type AnalyticsEvent, type DatasetName, Recorder } from "@selvedge/analytics";
import type { Env } from "../env.ts";

export interface Scope {
  env: Env;
  ctx: Pick<ExecutionContext, "waitUntil">;
}

const recorder = new Recorder();

export function recordEvent<D extends DatasetName>(
  { env, ctx }: Scope,
  dataset: D,
  event: AnalyticsEvent<D>,
): void {
  recorder.record(env.ANALYTICS, ctx, dataset, event);
}

export function drainEvents(env: Env): Promise<void> {
  return recorder.drain(env.ANALYTICS);
}
