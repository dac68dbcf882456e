import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MAX_SCRIPTS } from "../limits.ts";
import { sleep } from "../timing.ts";
import type { Host, Job } from "./protocol.ts";
import { Supervisor } from "./supervisor.ts";

vi.mock("cloudflare:workers", () => ({ waitUntil() {} }));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = new Promise<never>(() => {});
const crash = () => Promise.reject(new Error("disconnected"));
const start = (host: Host) => host({ type: "start" });

type Guest = (host: Host, place: number) => Promise<unknown>;

const lasting =
  (ms: number): Guest =>
  async (host, place) => {
    await start(host);
    await sleep(ms);
    return { json: String(place) };
  };

/** Runs the guests side by side, in `places` sandboxes or else in one that takes many. */
async function supervise(guests: Guest[], places?: number) {
  const sandbox = (place: number) => ({
    run: ({ script }: Job, host: Host) => guests[Number(script)](host, place),
  });
  const supervisor = new Supervisor(
    places ? Array.from({ length: places }, (_, place) => sandbox(place)) : sandbox(0),
  );
  const outcomes = guests.map((_, at) =>
    supervisor.run({
      job: { script: String(at), timeoutMs: 1000, maxResultLength: 10 } as Job,
      host: async () => ({ value: "served" }),
      readArchive: () => never,
    }),
  );
  await vi.runAllTimersAsync();
  return Promise.all(outcomes);
}

test("a script that outlives its deadline loses its capability", async () => {
  let late: unknown;
  const [outcome] = await supervise([
    async (host) => {
      await start(host);
      await sleep(1001);
      late = await host({ type: "request", api: "a", request: {} });
      return never;
    },
  ]);
  expect(outcome?.error?.message).toContain("Timed out after 1000 ms");
  expect(late).toEqual({ error: { message: "This call has ended" } });
});

test("time spent waiting for the sandbox is not the script's", async () => {
  const slow: Guest = (host, place) => sleep(5000).then(() => lasting(900)(host, place));
  expect(await supervise([slow])).toEqual([{ json: "0" }]);
});

test("a sandbox that is down is passed over", async () => {
  const guest: Guest = (host, place) => (place === 0 ? crash() : lasting(1)(host, place));
  expect(await supervise([guest], 2)).toEqual([{ json: "1" }]);
});

test("a runaway keeps its sandbox to itself, even past its deadline", async () => {
  const [, ...others] = await supervise([lasting(9000), ...Array(4).fill(lasting(900))], 2);
  expect(others).toEqual(Array(4).fill({ json: "1" }));
});

test("a burst is served in turns", async () => {
  let running = 0;
  let most = 0;
  const guest: Guest = (host, place) => {
    most = Math.max(most, ++running);
    return lasting(900)(host, place).finally(() => running--);
  };
  expect(await supervise(Array(100).fill(guest))).toEqual(Array(100).fill({ json: "0" }));
  expect(most).toBe(MAX_SCRIPTS);
});

test.each([
  [20_900, { json: "0" }],
  [21_100, { error: { message: expect.stringContaining("was not run") } }],
])("behind a script that takes %i ms, the next gives %j", async (ms, expected) => {
  expect((await supervise([lasting(ms), lasting(1)], 1))[1]).toEqual(expected);
});

test("a sandbox that never answers is reported", async () => {
  for (const { error } of await supervise([crash, () => never])) {
    expect(error?.message).toContain("was not run");
  }
});

test("a script that started is never run again", async () => {
  const hog = vi.fn((host: Host) => start(host).then(crash));
  expect((await supervise([hog]))[0]?.error?.message).toContain("too much memory");
  expect(hog).toHaveBeenCalledOnce();
});

test("a result is kept however many notices come with it", async () => {
  const [outcome] = await supervise([async () => ({ json: "1", notices: Array(20).fill("n") })]);
  expect(outcome).toEqual({ json: "1", notices: Array(8).fill("n") });
});

test.each([null, {}, { json: "x".repeat(11) }])("the outcome %j is not believed", async (sent) => {
  expect((await supervise([async () => sent]))[0]?.error?.message).toContain("runtime");
});
