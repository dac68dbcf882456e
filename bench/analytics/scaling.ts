import assert from "node:assert/strict";
import { DAY, floorTo, formatTime, type Row } from "@selvedge/analytics";
import { cpuMsOf, interleave } from "../measure.ts";
import { section, target } from "../report.ts";
import { startContenders } from "./contenders.ts";
import { FILTERED, UNFILTERED } from "./queries.ts";

const FEW = 50_000;
const ROUNDS = 7;

/** Each report over a day of 50,000 requests and a day of 500,000, no two with the same path. */
export async function measureScaling(): Promise<void> {
  const { call, pid, stop } = await startContenders();
  async function fill(daysAgo: number, times: number) {
    const day = floorTo(Date.now(), DAY) - daysAgo * DAY;
    for (let part = 0; part < times; part++) {
      const span = { since: day + (part * DAY) / times, step: DAY / times / FEW };
      await call("generate", { ...span, count: FEW, distinct: true });
      await call("ingest");
    }
    await call("discard");
    await call("settle", { date: formatTime(day).slice(0, "YYYY-MM-DD".length) });
    const period = { since: formatTime(day), until: formatTime(day + DAY) };
    assert.deepEqual(await call("report", period), [{ requests: FEW * times }]);
    return period;
  }

  try {
    const [few, many] = [await fill(2, 1), await fill(1, 10)];
    section("Reports over 500,000 requests with distinct paths, against 50,000");
    for (const { name, params } of [...UNFILTERED, FILTERED]) {
      const cost = (period: object) => () =>
        cpuMsOf(() => call<Row[]>("report", { ...params, ...period }), pid);
      await interleave(2, { few: cost(few), many: cost(many) });
      const ms = await interleave(ROUNDS, { few: cost(few), many: cost(many) });
      const label = `${name}: ${ms.many.toFixed(0)} ms against ${ms.few.toFixed(1)}`;
      target(label, ms.many / ms.few, { atMost: 12 });
    }
  } finally {
    await stop();
  }
}
