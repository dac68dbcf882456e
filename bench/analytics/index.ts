import assert from "node:assert/strict";
import type { Row } from "@selvedge/analytics";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { measureClickHouse } from "./clickhouse.ts";
import { startContenders } from "./contenders.ts";
import { addMillion, DAYS, MILLION, period } from "./load.ts";
import { FILTERED, type Question, UNFILTERED } from "./queries.ts";
import { measureScaling } from "./scaling.ts";
import { measureVisibility } from "./visibility.ts";

const GROW_TO = Number(process.env.MILLIONS ?? 10);
const ROUNDS = 5;

const contenders = await startContenders();
const { call, pid, stop } = contenders;
const cpu = (work: () => Promise<unknown>) => cpuMsOf(work, pid);
const sum = (values: number[]) => values.reduce((a, b) => a + b);

/** Our cost includes compaction. */
async function ingestMillion(withPeer: boolean) {
  const cost = { ours: 0, peer: 0, bytes: 0 };
  await addMillion(contenders, async (date) => {
    cost.ours += await cpu(async () => {
      await call("ingest");
      cost.bytes += await call<number>("settle", { date });
    });
    if (withPeer) cost.peer += await cpu(() => call("rawInsert"));
  });
  return cost;
}

const answers = new Map<Question, Row[]>();
const ours = ({ params }: Question) => call<Row[]>("report", { ...params, ...period });

async function race(question: Question) {
  const scan = () => call<Row[]>("rawSelect", question);
  answers.set(question, await ours(question));
  assert.deepEqual(answers.get(question), await scan(), question.name);
  const times = await interleave(ROUNDS, {
    ours: () => cpu(() => ours(question)),
    peer: () => cpu(scan),
  });
  const label = `${question.name}: ${times.ours.toFixed(0)} ms against ${times.peer.toFixed(0)}`;
  if (question === FILTERED) figure(label, times.peer / times.ours, "×");
  else target(label, times.peer / times.ours, { atLeast: 10 });
  return times;
}

async function showGrowth(millions: number): Promise<void> {
  assert.deepEqual(await call("report", period), [{ requests: millions * MILLION }]);
  const times = await interleave(ROUNDS, {
    all: () => cpu(() => Promise.all(UNFILTERED.map(ours))),
    filtered: () => cpu(() => ours(FILTERED)),
  });
  figure(`${millions}M: all ${UNFILTERED.length} dashboard queries`, times.all, "ms");
  figure(`${millions}M: ${FILTERED.name}`, times.filtered, "ms");
  figure(`${millions}M: advice`, await cpu(() => call("advise", period)), "ms");
}

try {
  section(`Ingest of 1M requests over ${DAYS} days, in CPU time`);
  const ingest = await ingestMillion(true);
  figure("Selvedge", MILLION / (ingest.ours / 1000), "events/s");
  figure("bare batched inserts", MILLION / (ingest.peer / 1000), "events/s");
  target("rate, against bare inserts", ingest.peer / ingest.ours, { atLeast: 0.5 });
  figure("Selvedge, on disk", ingest.bytes / MILLION, "bytes/event");
  figure("raw rows, on disk", (await call<number>("rawSize")) / MILLION, "bytes/event");

  section("Queries over 1M requests, against a scan of raw rows with the same answers");
  // Until V8 has compiled the scan loops, a query takes up to three times as long.
  for (let run = 0; run < 3; run++) await Promise.all(UNFILTERED.map(ours));
  const results = [];
  for (const question of UNFILTERED) results.push(await race(question));
  await race(FILTERED);
  const total = {
    ours: sum(results.map((each) => each.ours)),
    peer: sum(results.map((each) => each.peer)),
  };
  target(
    `all unfiltered queries: ${total.ours.toFixed(0)} ms against ${total.peer.toFixed(0)}`,
    total.peer / total.ours,
    { atLeast: 10 },
  );

  section("Growth");
  await showGrowth(1);
  for (let millions = 2; millions <= GROW_TO; millions++) {
    const { ours } = await ingestMillion(false);
    if (millions !== 3 && millions !== GROW_TO) continue;
    figure(`${millions}M: ingest`, MILLION / (ours / 1000), "events/s");
    await showGrowth(millions);
  }
} finally {
  await stop();
}

await measureClickHouse(answers);
await measureScaling();
await measureVisibility();
