import { DAY } from "@selvedge/analytics";
import { parseConfig } from "@selvedge/config";
import { expect, test } from "vitest";
import { activeIn, changesIn, type OpenAlert } from "../src/alerts/conditions.ts";
import type { Counts } from "../src/alerts/traffic.ts";

const { alerts } = parseConfig({}, "test");
const NONE = { requests: 0, hits: 0, originRequests: 0, originErrors: 0, attacks: 0 };

function changes(recent: Partial<Counts>, earlier = {}, open: OpenAlert[] = [], time = 1) {
  const traffic = { time, recent: { ...NONE, ...recent }, earlier: { ...NONE, ...earlier } };
  return changesIn(traffic, alerts, open);
}

const states = (...given: Parameters<typeof changes>) =>
  changes(...given).map(({ alert, state }) => `${alert} ${state}`);

test("a quiet site raises nothing, however badly it does", () => {
  const recent = { requests: 199, originRequests: 19, originErrors: 19, attacks: 99 };
  expect(states(recent, { requests: 1000, hits: 1000 })).toEqual([]);
  expect(states({ requests: 1000 }, { requests: 199, hits: 199 })).toEqual([]);
  expect(states({})).toEqual([]);
});

test("origin errors begin at 5%, and end below half of that but not in silence", () => {
  expect(states({ originRequests: 401, originErrors: 20 })).toEqual([]);
  const open = changes({ originRequests: 400, originErrors: 20 });
  expect(open).toMatchObject([
    { summary: "The origin is failing: 20 of 400 requests to it failed in the last 5 min." },
  ]);
  expect(states({ originRequests: 400, originErrors: 400 }, {}, open)).toEqual([]);
  expect(states({ originRequests: 400, originErrors: 10 }, {}, open)).toEqual([]);
  expect(states({}, {}, open)).toEqual([]);
  expect(states({ originRequests: 400, originErrors: 9 }, {}, open)).toEqual([
    "origin_errors ended",
  ]);
});

test("a fallen hit ratio is held to its level before the fall, for a day", () => {
  const before = { requests: 1000, hits: 900 };
  const low = { requests: 200, hits: 130 };
  expect(states({ requests: 200, hits: 131 }, before)).toEqual([]);
  const open = changes(low, before);
  expect(open).toMatchObject([
    { summary: "The hit ratio fell from 90% to 65% in the last 5 min." },
  ]);
  expect(states(low, low, open)).toEqual([]);
  expect(states({ requests: 200, hits: 155 }, low, open)).toEqual([]);
  expect(states({ requests: 3, hits: 3 }, low, open)).toEqual([]);
  expect(states({ requests: 200, hits: 156 }, low, open)).toEqual(["hit_ratio ended"]);
  expect(changes(low, low, open, 1 + DAY)).toMatchObject([
    { state: "ended", summary: expect.stringContaining("has not recovered") },
  ]);
});

test("attacks are a burst only well above their usual rate, and silence ends one", () => {
  expect(states({ attacks: 100 })).toEqual(["attacks began"]);
  const steady = { attacks: 12 * 200 };
  expect(states({ attacks: 599 }, steady)).toEqual([]);
  const open = changes({ attacks: 600 }, steady);
  expect(states({ attacks: 301 }, { attacks: 12 * 600 }, open)).toEqual([]);
  expect(states({ attacks: 300 }, steady, open)).toEqual(["attacks ended"]);
  expect(states({}, steady, open)).toEqual(["attacks ended"]);
});

test("a webhook's URL is refused in the file, and not quoted", () => {
  for (const key of ["url", "url_env"]) {
    const parse = () =>
      parseConfig({ alerts: { webhooks: { ops: { [key]: "https://chat.example/s3" } } } }, "test");
    expect(parse).toThrow(`alerts.webhooks.ops.${key}:`);
    expect(parse).not.toThrow("s3");
  }
});

test("a burst that has come to look usual is active for as long as its alert is open", () => {
  const open: OpenAlert[] = [{ alert: "attacks", since: 0, usual: 0 }];
  const earlier = { ...NONE, attacks: 25_000 };
  const activeAt = (attacks: number) =>
    activeIn({ time: 1_500_000, recent: { ...NONE, attacks }, earlier }, alerts, open);
  expect(activeAt(5000)).toEqual([
    { alert: "attacks", summary: "A burst of attacks has gone on for 25 min." },
  ]);
  expect(activeAt(0)).toEqual([]);
});
