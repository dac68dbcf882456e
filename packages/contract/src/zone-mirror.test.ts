import { seededRandom } from "@selvedge/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { REFRESH_EVERY_MS, relayName, ZoneMirror } from "./zone-mirror.ts";

const ISOLATES = 2000;
const STEP_MS = 50;
const SECONDS = 12;

it("keeps 2,000 isolates under 200 calls a second on any object, and brings a change in 5 s", async () => {
  vi.useFakeTimers({ now: 0, toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const random = seededRandom(1);
  const calls = new Map();
  const count = (object) => {
    const slot = `${object} ${Math.floor(Date.now() / 1000)}`;
    calls.set(slot, (calls.get(slot) ?? 0) + 1);
  };
  // Each message takes up to 150 ms each way.
  const inTransit = new Map();
  const travel = () => {
    const arrival = Date.now() + STEP_MS * Math.ceil(random() * 3);
    if (!inTransit.has(arrival)) inTransit.set(arrival, Promise.withResolvers());
    return inTransit.get(arrival).promise;
  };
  async function call(object, answer) {
    await travel();
    count(object);
    const reply = await answer();
    await travel();
    return reply;
  }

  const CHANGED_AT = 5020;
  const zone = () => ({ revision: Date.now() >= CHANGED_AT ? 2 : 1, documents: [] });
  const relays = new Map();
  const isolates = Array.from({ length: ISOLATES }, () => ({
    due: random() * REFRESH_EVERY_MS,
    knewAt: Infinity,
  }));
  async function refresh(isolate) {
    const name = relayName(random);
    if (!relays.has(name)) relays.set(name, new ZoneMirror(() => call("zone", zone)));
    const { revision } = await call(name, () => relays.get(name).changesSince(1));
    if (revision === 2) isolate.knewAt = Math.min(isolate.knewAt, Date.now());
  }

  for (let now = 0; now < SECONDS * 1000; now += STEP_MS) {
    vi.setSystemTime(now);
    inTransit.get(now)?.resolve();
    for (const isolate of isolates.filter(({ due }) => due <= now)) {
      isolate.due += REFRESH_EVERY_MS;
      void refresh(isolate);
    }
    await new Promise(setImmediate);
  }

  expect(calls.values().reduce((sum, each) => sum + each)).toBeGreaterThan(
    ISOLATES * (SECONDS - 1),
  );
  expect(Math.max(...calls.values())).toBeLessThan(200);
  expect(Math.max(...isolates.map(({ knewAt }) => knewAt)) - CHANGED_AT).toBeLessThan(5000);
});
