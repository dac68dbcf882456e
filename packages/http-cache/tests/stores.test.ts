import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCacheKeeper } from "@selvedge/cli/cache-store/keeper";
import { startBareWorker, temporaryFolder } from "@selvedge/testing";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

/** Offers each store's methods over HTTP, in workerd. */
const WORKER = `
  import { waitUntil } from "cloudflare:workers";
  import { CacheApiStore, DiskStore, MemoryTier } from "./index.ts";

  let stores;
  export default {
    async fetch(request, { files, keeper }) {
      const disk = () => new DiskStore({ files, keeper, waitUntil });
      stores ??= {
        disk: disk(),
        "Cache API": new CacheApiStore(caches, "test"),
        memory: new MemoryTier(disk(), () => Date.now(), { bytes: 1e6, maxAgeMs: 60000 }),
      };
      const { store, method, name, head, size, range, isCut } = JSON.parse(new URL(request.url).searchParams.get("call"));
      const key = { host: "example.com", name };
      const later = Date.now() + 60000;
      const bytes = await request.bytes();
      if (method === "get") {
        const item = await stores[store].get(key);
        return new Response(item?.bytes, { status: item ? 200 : 404, headers: { head: encodeURI(JSON.stringify(item?.head)) } });
      }
      if (method === "getBlob") {
        const stream = await stores[store].getBlob(key, size, range);
        return new Response(stream, { status: stream ? 200 : 404 });
      }
      if (method === "put") await stores[store].put(key, { head, bytes, freshUntil: later, keepUntil: later });
      if (method === "delete") await stores[store].delete(key);
      if (method === "putBlob") {
        const { readable, writable } = new IdentityTransformStream();
        const writer = writable.getWriter();
        const written = writer.write(bytes).then(() => (isCut ? writer.abort(new Error("cut")) : writer.close()));
        await Promise.allSettled([written, stores[store].putBlob(key, readable, later)]);
      }
      return new Response();
    },
  };`;

const folder = temporaryFolder();
const path = join(folder.path, "store");
let keeper;
let worker;

beforeAll(async () => {
  const socket = join(folder.path, "keeper");
  keeper = await startCacheKeeper({ path, socket, maxBytes: 1e8, onLog() {} });
  const { outputFiles } = await build({
    stdin: { contents: WORKER, resolveDir: join(import.meta.dirname, "../src/stores") },
    ...{ bundle: true, format: "esm", write: false, external: ["cloudflare:*", "node:*"] },
  });
  worker = await startBareWorker(outputFiles[0].text, {
    bindings: ["files", "keeper"].map((name) => ({ name, service: { name } })),
    services: [
      { name: "files", disk: { path } },
      { name: "keeper", external: { address: `unix:${socket}`, http: {} } },
    ],
  });
});
afterAll(async () => {
  await Promise.all([worker.stop(), keeper.close()]);
  await folder.remove();
});

async function call(store, method, name, { body, ...rest } = {}) {
  const query = new URLSearchParams({
    call: JSON.stringify({ store, method, name: store + name, ...rest }),
  });
  const response = await fetch(`${worker.url}/?${query}`, { method: "POST", body });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.status === 404) return undefined;
  expect(response.status).toBe(200);
  return method === "get"
    ? { head: JSON.parse(decodeURI(response.headers.get("head"))), bytes }
    : bytes;
}

describe.each(["disk", "Cache API", "memory"])("the %s store", (store) => {
  it("gives back an item until it is replaced or deleted", async () => {
    expect(await call(store, "get", "a")).toBeUndefined();
    for (const bytes of [randomBytes(5000), Buffer.alloc(0)]) {
      const head = { title: "café ☕", size: bytes.length };
      await call(store, "put", "a", { head, body: bytes });
      for (const _ of [1, 2]) expect(await call(store, "get", "a")).toEqual({ head, bytes });
    }
    await call(store, "delete", "a");
    expect(await call(store, "get", "a")).toBeUndefined();
    await call(store, "delete", "a");
  });

  it("keeps any two names apart", async () => {
    const names = ["/a?b", "/a?c", "/a\nb", "/../a", "/A?b", "é".repeat(1000)];
    for (const name of names) await call(store, "put", name, { head: name });
    for (const name of names) expect((await call(store, "get", name)).head).toBe(name);
  });

  it("gives a blob, or any range of it", async () => {
    const body = randomBytes(600_000);
    const size = body.length;
    await call(store, "putBlob", "blob", { body });
    expect((await call(store, "getBlob", "blob", { size })).equals(body)).toBe(true);
    for (const [start, end] of [
      [0, 1],
      [599_990, size],
      [0, size],
    ]) {
      const part = await call(store, "getBlob", "blob", { size, range: { start, end } });
      expect(part.equals(body.subarray(start, end))).toBe(true);
    }
    await call(store, "delete", "blob");
    expect(await call(store, "getBlob", "blob", { size })).toBeUndefined();
  });

  it("never gives a blob that broke off", async () => {
    await call(store, "putBlob", "cut", { body: randomBytes(300_000), isCut: true });
    for (const range of [undefined, { start: 0, end: 10 }]) {
      expect(await call(store, "getBlob", "cut", { size: 600_000, range })).toBeUndefined();
    }
  });
});

it.each([
  ["shortened", (bytes) => bytes.subarray(0, -1)],
  ["emptied", () => ""],
  ["zeroed", (bytes) => bytes.fill(0)],
  ["changed in one bit", (bytes) => bytes.fill(1, bytes.length - 1)],
  ["another key's", (_, other) => other],
])("a file that is %s is a miss", async (name, damage) => {
  async function fileOf(name) {
    const before = new Set(readdirSync(path));
    await call("disk", "put", name, { head: 1, body: Buffer.alloc(100) });
    return join(
      path,
      readdirSync(path).find((each) => !before.has(each)),
    );
  }
  const [file, other] = [await fileOf(name), await fileOf(`other ${name}`)];
  writeFileSync(file, damage(readFileSync(file), readFileSync(other)));
  expect(await call("disk", "get", name)).toBeUndefined();
});
