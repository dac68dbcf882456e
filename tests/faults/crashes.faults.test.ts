import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, seededRandom, startOrigin } from "@selvedge/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { childrenOf } from "../../bench/measure.ts";
import { freePort } from "../../packages/cli/src/runtime/address.ts";
import { CUSTOM_RULES, install } from "../../packages/cli/tests/support.ts";
import { randomHash } from "./site.ts";

const KILLS = Number(process.env.KILLS ?? 20);
const FILES = 40;
const SETTING = "Z/settings/browser_cache_ttl";
/** Keeps the rules and the tokens within their limits. */
const MOST_OF_A_KIND = 190;

const bodyOf = (file, version) => `${file} ${version}\n`.repeat(2_000 + file * 3_000);

test("no kill loses an acknowledged write, serves a wrong byte or spoils a backup", async () => {
  const random = seededRandom(20);
  const pick = (count) => Math.floor(random() * count);
  const versions = Array(FILES).fill(0);
  const purged = Array(FILES).fill(0);
  const origin = await startOrigin(({ url }, response) => {
    const file = Number(url.slice("/file/".length));
    response.setHeader("cache-control", "max-age=3600").end(bodyOf(file, versions[file]));
  });
  onTestFinished(origin.close);
  const port = await freePort({ host: "127.0.0.1", port: 0 });
  // The files do not fit in the cache, so something is always being stored.
  const home = install({ origin: origin.url, port, gateways: 2, cache_mb: 8 });
  let server = await home.start();
  const { api, url } = server;
  await api("PUT", "Z/hash_lists/kept", {});
  await api("PUT", CUSTOM_RULES, { rules: [] });

  const acknowledged = { tokens: [], rules: [], settings: [], hashes: [] };
  const counts = { served: 0, wholeKills: 0, killsInBackups: 0 };
  let serial = 0;
  let kills = 0;

  /** Each gives its request, and what to look for afterwards. */
  const WRITES = {
    tokens: (name) => [["POST", "/user/tokens", { name, scopes: ["zone:read"] }], name],
    rules: (name) => {
      const rule = { action: "block", expression: `http.request.uri.path eq "/${name}"` };
      return [["POST", `${CUSTOM_RULES}/rules`, { ...rule, description: name }], name];
    },
    settings: (name) => [["PATCH", SETTING, { value: Number(name) }], Number(name)],
    hashes: (_, hash = randomHash(random)) => [["POST", "Z/hash_lists/kept/hashes", hash], hash],
  };
  const succeeds = async (...call) => (await api(...call).catch(() => ({}))).status === 200;

  async function write(kind) {
    const isLimited = kind === "rules" || kind === "tokens";
    if (isLimited && acknowledged[kind].length > (MOST_OF_A_KIND * kills) / KILLS) return;
    const [call, trace] = WRITES[kind](String(++serial));
    if (await succeeds(...call)) acknowledged[kind].push(trace);
  }

  async function publish() {
    const file = pick(FILES);
    const version = ++versions[file];
    const files = [`${url}/file/${file}`];
    if (await succeeds("POST", "Z/purge_cache", { files })) purged[file] = version;
  }

  async function visit() {
    const file = pick(FILES);
    const oldest = purged[file];
    const text = await fetch(`${url}/file/${file}`)
      .then((response) => response.ok && response.text())
      .catch(() => false);
    if (text === false) return;
    const version = Number.parseInt(text.split(" ", 2)[1], 10);
    expect(text === bodyOf(file, version), `the bytes of file ${file}`).toBe(true);
    expect(version).toBeGreaterThanOrEqual(oldest);
    counts.served++;
  }

  const backups = [];
  let backup;
  let turn = Promise.resolve();
  async function backUp() {
    await turn;
    const [file, holds] = [`${++serial}.tar.gz`, structuredClone(acknowledged)];
    backup = spawn(process.execPath, [CLI, "backup", file], { cwd: home.path(), stdio: "ignore" });
    await once(backup, "exit");
    if (existsSync(home.path(file))) backups.push({ file, holds });
  }

  async function kill() {
    await sleep(random() * 300);
    if (backup?.exitCode === null && !backup.signalCode) counts.killsInBackups++;
    const victim = random();
    if (victim < 0.1) backup?.kill("SIGKILL");
    else if (victim < 0.85) {
      const children = childrenOf(server.child.pid);
      process.kill(children[pick(children.length)], "SIGKILL");
    } else {
      counts.wholeKills++;
      // A backup that finds the server gone takes the folder for itself.
      const restart = async (running) => {
        await server.stop("SIGKILL");
        if (running?.exitCode === null && !running.signalCode) await once(running, "exit");
        server = await home.start();
      };
      turn = restart(backup);
      await turn;
    }
    await vi.waitUntil(() => succeeds("GET", "Z/hash_lists"), 60_000);
    kills++;
  }

  const writers = Object.keys(WRITES).map((kind) => () => write(kind));
  await Promise.all(
    [kill, backUp, publish, visit, visit, ...writers].map(async (step) => {
      while (kills < KILLS) await step().then(() => sleep(20));
    }),
  );

  await expectToHold(server, acknowledged);
  await server.stop();
  expect(backups.length).toBeGreaterThan(1);
  const every = Math.ceil((backups.length * 12) / KILLS);
  const restored = backups.filter((_, index) => (backups.length - 1 - index) % every === 0);
  for (const { file, holds } of restored) {
    expect((await home.cli("restore", file, "--replace")).stderr).toBe("");
    server = await home.start();
    await expectToHold(server, holds);
    await server.stop();
  }
  const written = Object.values(acknowledged).flat().length;
  console.log({ kills, ...counts, written, backups: backups.length, restored: restored.length });
}, 3_600_000);

async function expectToHold({ api, url }, { tokens, rules, settings, hashes }) {
  const lacking = (wanted, found) => wanted.filter((each) => !found.includes(each));
  const textOf = async (path) => (await api("GET", path)).text;
  const quoted = (names) => names.map((name) => `"${name}"`);
  expect(lacking(quoted(tokens), await textOf("/user/tokens?per_page=1000"))).toEqual([]);
  expect(lacking(quoted(rules), await textOf(CUSTOM_RULES))).toEqual([]);
  expect(lacking(hashes, await textOf("Z/hash_lists/kept/hashes"))).toEqual([]);
  expect((await api("GET", SETTING)).result.value).toBeGreaterThanOrEqual(settings.at(-1) ?? 0);
  if (rules.length > 0) expect((await fetch(`${url}/${rules.at(-1)}`)).status).toBe(403);
}
