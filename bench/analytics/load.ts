import { DAY, floorTo, formatTime } from "@selvedge/analytics";
import type { Contenders } from "./contenders.ts";

export const DAYS = 20;
export const MILLION = 1_000_000;
const EVENTS_PER_DAY = MILLION / DAYS;

const start = floorTo(Date.now(), DAY) - DAYS * DAY;
export const period = { since: formatTime(start), until: formatTime(start + DAYS * DAY) };

/** Generates a million events, a day at a time, and has `store` take each day's. */
export async function addMillion(
  { call }: Contenders,
  store: (date: string) => Promise<void>,
): Promise<void> {
  for (let since = start; since < start + DAYS * DAY; since += DAY) {
    await call("generate", { since, step: DAY / EVENTS_PER_DAY, count: EVENTS_PER_DAY });
    await store(formatTime(since).slice(0, "YYYY-MM-DD".length));
  }
  await call("discard");
}
