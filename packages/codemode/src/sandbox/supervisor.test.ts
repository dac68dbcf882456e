import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MAX_CONCURRENT } from "../limits.ts";
import { sleep } from "../timing.ts";
import { type Host, type Job, WAIT } from "./protocol.ts";
import { Supervisor } from "./supervisor.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = new Promise<never>(() => {});
const crash = () => Promise.reject(new Error("disconnected"));

async function start(host: Host): Promise<void> {
  const answer = await host({ type: "start" });
  if ("value" in answer && answer.value === WAIT) await start(host);
}

type Guest = (host: Host, attempt: number) => Promise<unknown>;

/** Runs the guests side by side in a sandbox that only follows their script. */
async function supervise(guests: Guest[], { wrote = false } = {}) {
  const attempts = guests.map(() => 0);
  const supervisor = new Supervisor({
    async run({ script }, host) {
      const at = Number(script);
      attempts[at] = (attempts[at] ?? 0) + 1;
      return guests[at]?.(host, attempts[at]);
    },
  });
  const outcomes = guests.map((_, at) =>
    supervisor.run({
      job: {
        script: String(at),
        timeoutMs: 1000,
        maxResultLength: 10,
        globals: { tool: "execute" },
      } as Job,
      host: async () => ({ value: "served" }),
      readArchive: () => never,
      rewind: () => !wrote,
    }),
  );
  await vi.runAllTimersAsync();
  return { outcomes: await Promise.all(outcomes), attempts };
}

const hog: Guest = (host) =>
  start(host)
    .then(() => sleep(10))
    .then(crash);
const bystander: Guest = (host, attempt) =>
  attempt === 1 ? hog(host, 1) : start(host).then(() => ({ json: "1" }));

test("a script that outlives its deadline loses its capability", async () => {
  let late: unknown;
  const { outcomes } = await supervise([
    async (host) => {
      await start(host);
      await sleep(1001);
      late = await host({ type: "request", api: "a", request: {} });
      return never;
    },
  ]);
  expect(outcomes[0]?.error?.message).toContain("Timed out after 1000 ms");
  expect(late).toEqual({ error: { message: "This call has ended" } });
});

test("time spent waiting for the sandbox is not the script's", async () => {
  const { outcomes } = await supervise([
    (host, attempt) => (attempt < 3 ? sleep(900).then(crash) : bystander(host, attempt)),
  ]);
  expect(outcomes).toEqual([{ json: "1" }]);
});

test("a script that arrives with a runaway has not started, and so is not timed out", async () => {
  const stalledAtOnce: Guest = async (host, attempt) => {
    if (attempt > 1) return bystander(host, attempt);
    await host({ type: "start" });
    return sleep(1500).then(crash);
  };
  const { outcomes } = await supervise([stalledAtOnce, stalledAtOnce]);
  expect(outcomes[0]?.error?.message).toMatch(/^Timed out .* values\.$/);
  expect(outcomes[1]).toEqual({ json: "1" });
});

test("a burst is served in turns", async () => {
  let running = 0;
  let most = 0;
  const guest: Guest = async (host) => {
    await start(host);
    most = Math.max(most, ++running);
    await sleep(900);
    running--;
    return { json: "1" };
  };
  const { outcomes } = await supervise(Array(100).fill(guest));
  expect(outcomes).toEqual(Array(100).fill({ json: "1" }));
  expect(most).toBe(MAX_CONCURRENT.execute);
});

test("a sandbox that never comes back is reported", async () => {
  const { outcomes } = await supervise([crash, () => never]);
  for (const { error } of outcomes) expect(error?.message).toContain("was not run");
});

test("after a crash the bystander runs again, and the cause is found alone", async () => {
  const { outcomes, attempts } = await supervise([hog, bystander]);
  expect(outcomes[0]?.error?.message).toMatch(/too much memory\.$/);
  expect(outcomes[1]).toEqual({ json: "1" });
  expect(attempts).toEqual([2, 2]);
});

test("a script that has written is never run again, and is told why it ended", async () => {
  const { outcomes, attempts } = await supervise([hog, bystander], { wrote: true });
  expect(outcomes[1]?.error?.message).toContain("Another script shared the sandbox");
  expect(attempts).toEqual([1, 1]);
});

test.each([null, {}, { json: "x".repeat(11) }])(
  "the outcome %j is not believed",
  async (outcome) => {
    const { outcomes } = await supervise([async () => outcome]);
    expect(outcomes[0]?.error?.message).toContain("runtime");
  },
);
