import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { startOrigin } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { blocking, CUSTOM_RULES, install } from "./support.ts";

const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;
const MOUNT = 'mkdir data && mount -t tmpfs -o size=16m tmpfs data && exec "$@"';
const ON_SMALL_DISK = `exec unshare --map-root-user --mount sh -c '${MOUNT}' sh "$@"`;

/** Fills a server's disk, and gives the function that frees it. */
function fill(server) {
  // The mount is seen only from inside the server's namespace.
  const filler = `/proc/${server.child.pid}/cwd/data/filler`;
  expect(() => writeFileSync(filler, Buffer.alloc(17 << 20))).toThrow("ENOSPC");
  return () => rmSync(filler);
}

test.runIf(canMount)("on a full disk a write names the cause, and the site goes on", async () => {
  const origin = await startOrigin((_, response) => response.end("page"));
  onTestFinished(origin.close);
  const home = install({ origin: origin.url });
  const server = await home.start(ON_SMALL_DISK);
  const status = async (path) => (await fetch(server.url + path)).status;
  await server.api("PUT", CUSTOM_RULES, blocking("/kept"));

  const free = fill(server);
  for (const [method, path, body] of [
    ["PUT", CUSTOM_RULES, blocking("/refused")],
    ["POST", "/user/tokens", { name: "refused", scopes: ["zone:read"] }],
    ["PUT", "Z/hash_lists/refused", {}],
  ]) {
    const reply = await server.api(method, path, body);
    expect([reply.status, reply.text]).toEqual([507, expect.stringMatching(/disk .* is full/)]);
  }
  expect([await status("/kept"), await status("/refused")]).toEqual([403, 200]);

  free();
  const write = async () => (await server.api("PUT", CUSTOM_RULES, blocking("/later"))).status;
  await expect.poll(write).toBe(200);
  expect(await status("/later")).toBe(403);
  await expect.poll(async () => (await server.api("PUT", "Z/hash_lists/a", {})).status).toBe(200);
  expect(await server.stop()).toBe(0);
});

test.runIf(canMount)("the cache neither fills a disk nor stalls on a full one", async () => {
  const contentsOf = (path) => Buffer.alloc(1 << 20, path);
  const origin = await startOrigin(({ url }, response) => response.end(contentsOf(url)));
  onTestFinished(origin.close);
  const server = await install({ origin: origin.url }).start(ON_SMALL_DISK);
  async function download(path) {
    const response = await fetch(server.url + path);
    expect(contentsOf(path).equals(await response.bytes())).toBe(true);
    return response.headers.get("cf-cache-status");
  }

  const free = fill(server);
  for (let turn = 0; turn < 3; turn++) await download("/early.zip");
  free();
  await expect.poll(() => download("/early.zip")).toBe("HIT");

  for (let file = 0; file < 30; file++) await download(`/crawled-${file}.zip`);
  await expect.poll(() => download("/late.zip")).toBe("HIT");
  expect((await server.api("PUT", CUSTOM_RULES, blocking("/blocked"))).status).toBe(200);
});
