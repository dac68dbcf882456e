import { join } from "node:path";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, expect, it } from "vitest";

const rule = (id: string, expression: string, more: object = {}) => ({
  ...{ id, version: "1", enabled: true, action: "block", expression },
  ...{ logging: { enabled: false }, ...more },
});
const ratelimit = { characteristics: ["ip.src"], period: 3600, requests_per_period: 2 };
const rulesets = [
  {
    phase: "http_request_firewall_custom",
    rules: [
      rule("attack", "cf.waf.score le 20"),
      rule("from-a-later-release", "cf.not_yet_a_field"),
      rule("unscored", 'cf.waf.score eq 100 and http.request.uri.path eq "/strict"'),
    ],
  },
  {
    phase: "http_ratelimit",
    rules: [rule("limit", 'http.request.uri.path eq "/limited"', { ratelimit })],
  },
];

/** The firewall stage alone, in workerd, with a scorer that cannot start and counters that are down. */
const WORKER = `
  import { rulebook } from "@selvedge/contract/firewall";
  import { rules } from "./index.ts";
  import { RateCounters } from "./rate-counters.ts";

  const events = [];
  console.warn = console.error = (line) => events.push(JSON.parse(line).event);

  const book = { ...rulebook.initial, rulesets: ${JSON.stringify(rulesets)} };
  const zone = { read: (document) => (document === rulebook ? book : document.initial) };
  const down = { getByName: () => ({ add: () => Promise.reject(new Error("overloaded")) }) };

  export class Counters extends RateCounters {
    async sweep(reports) {
      await this.add(reports);
      const { storage } = this.ctx;
      const wasDue = (await storage.getAlarm()) !== null;
      await storage.deleteAlarm();
      await this.alarm();
      const kept = storage.sql.exec("SELECT key FROM counters").toArray().map(({ key }) => key);
      return { wasDue, kept, isDue: (await storage.getAlarm()) !== null };
    }
  }

  export default {
    async fetch(request, env, ctx) {
      const url = new URL(request.url);
      if (url.pathname === "/events") return Response.json(events);
      if (url.pathname === "/sweep") {
        return Response.json(await env.COUNTERS.getByName("shard").sweep(await request.json()));
      }
      const client = { ip: "192.0.2.1", requestId: "id", geo: {} };
      const visit = { request, url, client, zone, ctx, env: { RATE_COUNTERS: down }, trace: { add() {}, seen: {} } };
      return rules(visit, async () => new Response("origin"));
    },
  };`;

let miniflare: Miniflare;

beforeAll(async () => {
  const { outputFiles } = await build({
    stdin: { contents: WORKER, resolveDir: join(import.meta.dirname, "../src/stages/rules") },
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".wasm": "empty" },
    write: false,
  });
  miniflare = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: true,
      script: outputFiles[0]?.text ?? "",
      compatibilityDate: "2026-12-01",
      durableObjects: { COUNTERS: { className: "Counters", useSQLite: true } },
    }),
  );
});
afterAll(() => miniflare.dispose());

async function ask(path: string, body?: object) {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const response = await miniflare.dispatchFetch(`http://site.test${path}`, init);
  return { status: response.status, text: await response.text() };
}

const status = async (path: string) => (await ask(path)).status;
const events = async () => JSON.parse((await ask("/events")).text);

it("goes on with the other rules when the scorer fails or a rule cannot be compiled", async () => {
  expect([await status("/?q=1'+or+1=1--"), await status("/strict")]).toEqual([200, 403]);
  expect(await events()).toEqual(
    expect.arrayContaining(["firewall.score_failed", "firewall.rule_ignored"]),
  );
});

it("goes on limiting alone when the counters are down", async () => {
  expect(await status("/limited")).toBe(200);
  await expect.poll(events).toContain("rate_limit.sync_failed");
  expect([await status("/limited"), await status("/limited")]).toEqual([200, 429]);
});

it("sweeps the counters that no longer matter, for as long as any are left", async () => {
  const periodMs = 3_600_000;
  const now = Date.now();
  function report(key: string, time: number, mitigatedUntil = 0) {
    const tally = (count: number) => ({ count, first: time, mean: time, last: time });
    const window = { index: Math.floor(time / periodMs), previous: tally(0), current: tally(1) };
    return { key, policy: { limit: 9, periodMs, mitigationMs: 0 }, window, mitigatedUntil };
  }
  const sweep = async (...reports: object[]) => JSON.parse((await ask("/sweep", reports)).text);
  const longAgo = now - 3 * periodMs;

  expect(await sweep(report("old", longAgo))).toEqual({ wasDue: true, kept: [], isDue: false });
  expect(
    await sweep(
      report("held", longAgo, now + periodMs),
      report("new", now),
      report("old", longAgo),
    ),
  ).toEqual({ wasDue: true, kept: ["held", "new"], isDue: true });
});
