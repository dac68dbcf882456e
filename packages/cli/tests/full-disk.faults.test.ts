import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { startOrigin } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { blocking, CUSTOM_RULES, install } from "./support.ts";

const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

test.runIf(canMount)("on a full disk a write names the cause, and the site goes on", async () => {
  const origin = await startOrigin((_, response) => response.end("page"));
  onTestFinished(origin.close);
  const home = install({ origin: origin.url });
  const mount = 'mkdir data && mount -t tmpfs -o size=16m tmpfs data && exec "$@"';
  const server = await home.start(`exec unshare --map-root-user --mount sh -c '${mount}' sh "$@"`);
  const status = async (path) => (await fetch(server.url + path)).status;
  await server.api("PUT", CUSTOM_RULES, blocking("/kept"));

  // The mount is seen only from inside the server's namespace.
  const filler = `/proc/${server.child.pid}/cwd/data/filler`;
  expect(() => writeFileSync(filler, Buffer.alloc(17 << 20))).toThrow("ENOSPC");
  for (const [method, path, body] of [
    ["PUT", CUSTOM_RULES, blocking("/refused")],
    ["POST", "/user/tokens", { name: "refused", scopes: ["zone:read"] }],
    ["PUT", "Z/hash_lists/refused", {}],
  ]) {
    const reply = await server.api(method, path, body);
    expect([reply.status, reply.text]).toEqual([507, expect.stringMatching(/disk .* is full/)]);
  }
  expect([await status("/kept"), await status("/refused")]).toEqual([403, 200]);

  rmSync(filler);
  const write = async () => (await server.api("PUT", CUSTOM_RULES, blocking("/later"))).status;
  await expect.poll(write).toBe(200);
  expect(await status("/later")).toBe(403);
  await expect.poll(async () => (await server.api("PUT", "Z/hash_lists/a", {})).status).toBe(200);
  expect(await server.stop()).toBe(0);
});
