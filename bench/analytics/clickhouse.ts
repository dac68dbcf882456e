import assert from "node:assert/strict";
import {
  hasChdb,
  startClickHouse,
} from "../../workers/analytics/tests/support/clickhouse-server.ts";
import { cpuMs, cpuMsOf, interleave } from "../measure.ts";
import { figure, section } from "../report.ts";
import { startContenders } from "./contenders.ts";
import { addMillion, MILLION, period } from "./load.ts";
import { FILTERED, type Question, UNFILTERED } from "./queries.ts";

const ROUNDS = 3;

/**
 * Times ClickHouse on the first million events, whose answers from the built-in store are given.
 * The embedded engine runs in this process, so its CPU time is added to workerd's.
 */
export async function measureClickHouse(answers: Map<Question, unknown>): Promise<void> {
  section("ClickHouse over the same 1M requests, in CPU time of workerd and the embedded engine");
  if (process.env.CLICKHOUSE_URL || !hasChdb()) {
    console.log("  Not timed: it needs chdb installed, and no CLICKHOUSE_URL");
    return;
  }
  const server = await startClickHouse();
  const contenders = await startContenders(server.options);
  const { call, pid } = contenders;
  const cpu = async (work: () => Promise<unknown>) => {
    const before = cpuMs(pid);
    return (await cpuMsOf(work)) + cpuMs(pid) - before;
  };
  const ask = ({ params }: Question) => call("report", { ...params, ...period });
  try {
    let ingest = 0;
    await addMillion(contenders, async () => {
      ingest += await cpu(() => call("ingest").then(() => call("deliver")));
    });
    figure("ingest, through the outbox", MILLION / (ingest / 1000), "events/s");
    for (const [question, answer] of answers)
      assert.deepEqual(await ask(question), answer, question.name);
    const times = await interleave(ROUNDS, {
      all: () => cpu(() => Promise.all(UNFILTERED.map(ask))),
      filtered: () => cpu(() => ask(FILTERED)),
    });
    figure(`all ${UNFILTERED.length} dashboard queries`, times.all, "ms");
    figure(FILTERED.name, times.filtered, "ms");
    figure("advice", await cpu(() => call("advise", period)), "ms");
  } finally {
    await contenders.stop();
    await server.stop();
  }
}
