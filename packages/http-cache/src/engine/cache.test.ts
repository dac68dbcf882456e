import { beforeEach, expect, it, vi } from "vitest";
import { START } from "../fixtures.ts";
import { DEFAULT_CACHE_SETTINGS } from "../policy.ts";
import { PurgeIndex } from "../purge-index.ts";
import { appendPurge, EMPTY_PURGE_LOG } from "../purges.ts";
import { MemoryTier } from "../stores/memory-tier.ts";
import { Cache } from "./cache.ts";

/** workerd's pipe of bytes, which Node lacks. */
class BytePipe {
  readable = new ReadableStream({ type: "bytes", start: (sink) => (this.sink = sink) });
  writable = new WritableStream({
    write: (bytes) => this.sink.enqueue(bytes.slice()),
    close: () => {
      this.sink.close();
      this.sink.byobRequest?.respond(0);
    },
    abort: (error) => this.sink.error(error),
  });
}
vi.stubGlobal("IdentityTransformStream", BytePipe);
vi.stubGlobal("FixedLengthStream", BytePipe);

let now;
let store;
let cache;
let origin;
let asked;
let purgeLog;

beforeEach(() => {
  const items = new Map();
  store = {
    get: async ({ name }) => items.get(name),
    put: async ({ name }, item) => void items.set(name, item),
    delete: async ({ name }) => void items.delete(name),
  };
  [now, asked, purgeLog] = [START, [], EMPTY_PURGE_LOG];
  cache = new Cache(store, () => now);
});

/** The reason and the body, once all the work that the request caused is done. */
async function get(fields = {}, path = "/a.png", rule = {}) {
  const url = new URL(path, "https://example.com");
  const headers = new Headers(fields);
  const work = [];
  const { reason, body } = await cache.fetch({
    ...{ settings: DEFAULT_CACHE_SETTINGS, overrides: {}, purges: new PurgeIndex(purgeLog) },
    ...{ method: "GET", host: url.hostname, request: { url, headers }, fields: headers },
    ...{ key: url.href, variant: "", urls: [url.href], madeFrom: [] },
    ...{ isLikelyStorable: true, readTimeoutMs: 1000, ...rule },
    async upstream(_, headers) {
      asked.push(headers.get("cookie") ?? "anonymous");
      const reply = origin(headers);
      return reply instanceof Response ? { response: reply } : reply;
    },
    waitUntil: (promise) => work.push(promise),
  });
  const text = await new Response(body.open()).text();
  for (const promise of work) await promise;
  return `${reason}: ${text}`;
}

const tagged = (text, control) => (request) => {
  const headers = { etag: '"1"', ...(control && { "cache-control": control }) };
  const isHeld = request.get("if-none-match") === headers.etag;
  return new Response(isHeld ? null : text, { status: isHeld ? 304 : 200, headers });
};

it("serves a response for its lifetime, by the clock that it is given", async () => {
  origin = tagged("a", "max-age=60");
  expect(await get()).toBe("not in cache: a");
  now += 59_999;
  expect(await get()).toBe("fresh: a");
  now += 1;
  expect([await get(), await get()]).toEqual(["TTL expired: a", "fresh: a"]);
});

it("lets a stale copy stand in for a failing origin, for a day", async () => {
  origin = tagged("a", "max-age=60");
  await get();
  now += 86_400_000;
  origin = () => new Response("bad gateway", { status: 502 });
  expect(await get()).toBe("origin error: a");
  origin = () => ({ failure: { kind: "destination_unavailable", requestId: "1" } });
  expect(await get()).toBe("origin unreachable: a");
  now += 60_000;
  expect(await get()).toBe("stale not allowed: ");
});

it("renews a guessed TTL anonymously, so a file that has become private is dropped", async () => {
  const alice = { cookie: "alice" };
  origin = tagged("a");
  expect([await get(alice), await get(alice)]).toEqual(["unconfirmed: a", "fresh: a"]);
  now += 7_200_000;
  expect([await get(alice), asked.at(-1)]).toEqual(["TTL expired: a", "anonymous"]);

  now += 7_200_000;
  origin = (request) =>
    request.has("cookie") ? tagged("a")(request) : new Response("no", { status: 403 });
  expect([await get(alice), await get()]).toEqual(["unconfirmed: a", "response status: no"]);
});

it("confirms a page once in each TTL, whatever those outside the rule are sent", async () => {
  const edge_ttl = { mode: "respect_origin", default: 300 };
  const rule = { variant: "rule", overrides: { edge_ttl, confirm_public: true } };
  const guest = () => get({ cookie: "_ga=1", "x-forwarded-for": "203.0.113.7" }, "/", rule);
  let text = "a";
  origin = () => new Response(text, { headers: { vary: "user-agent" } });
  expect(await get({ cookie: "alice" }, "/")).toBe("no freshness information: a");
  expect([await guest(), await guest()]).toEqual(["unconfirmed: a", "fresh: a"]);
  expect(asked.splice(0)).toEqual(["alice", "_ga=1", "anonymous"]);

  [now, text] = [now + 300_000, "b"];
  expect([await guest(), await guest()]).toEqual(["unconfirmed: b", "fresh: b"]);
  expect(asked).toEqual(["anonymous", "_ga=1"]);
});

it("counts a request in the same millisecond as a change as later than it", async () => {
  origin = tagged("a");
  await get();
  await cache.invalidate({ host: "example.com", keys: [], marks: [["=/a.png", cache.changeTime]] });
  expect([await get(), await get()]).toEqual(["invalidated: a", "fresh: a"]);
});

it("prefers what another gateway stored since a purge to the purged copy in its memory", async () => {
  const [one, other] = [1, 2].map(() => {
    const memory = new MemoryTier(store, () => now, { bytes: 1e6, maxAgeMs: 60_000 });
    return new Cache(memory, () => now);
  });
  const through = (gateway) => {
    cache = gateway;
    return get();
  };
  origin = tagged("old", "max-age=60");
  expect([await through(one), await through(one)]).toEqual(["not in cache: old", "fresh: old"]);
  purgeLog = appendPurge(purgeLog, "everything", now);
  origin = tagged("new", "max-age=60");
  expect([await through(other), await through(one)]).toEqual(["purged: new", "fresh: new"]);
});

it("serves the visitor when the store fails", async () => {
  vi.spyOn(console, "warn").mockImplementation(() => {});
  store.get = store.put = () => Promise.reject(new Error("no space"));
  origin = tagged("a", "max-age=60");
  expect([await get(), await get()]).toEqual(["not in cache: a", "not in cache: a"]);
});
