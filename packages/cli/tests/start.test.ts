import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, runCli, spawnServer, temporaryFolder } from "@selvedge/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";

const home = temporaryFolder();
afterAll(home.remove);

const options = { cwd: home.path, env: { SELVEDGE_TOKEN: "" } };
const cli = (...args) => runCli(args, options);

async function start(args, env = {}) {
  const command = [process.execPath, CLI, "start", "--port", "0", ...args];
  const server = await spawnServer(command, { ...options, env: { ...options.env, ...env } });
  onTestFinished(() => server.stop("SIGKILL"));
  const token = env.SELVEDGE_TOKEN ?? /Admin token +(\S+)/.exec(server.output())[1];
  const api = async (path, body) => {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const headers = { authorization: `Bearer ${token}` };
    return (await (await fetch(`${server.url}/client/v4${path}`, { ...init, headers })).json())
      .result;
  };
  return { ...server, token, api };
}

test("start serves the demo, keeps its token private, and runs beside another", async () => {
  const first = await start([]);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await (await fetch(first.url)).text()).toContain("<html");
  expect((await fetch(`${first.url}/_edge/health`)).status).toBe(200);

  const entry = JSON.parse(first.output().slice(first.output().indexOf('{\n  "mcpServers"')));
  expect(entry.mcpServers.selvedge.headers.Authorization).toBe(`Bearer ${first.token}`);
  const tokenFile = join(home.path, ".selvedge/default/admin-token");
  expect(readFileSync(tokenFile, "utf8").trim()).toBe(first.token);
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);

  const taken = await cli("start", "--port", new URL(first.url).port);
  expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining("already in use") });
  const locked = await cli("start", "--port", "0");
  expect(locked).toMatchObject({ code: 1, stderr: expect.stringMatching(/Another Sel.*--data/) });

  const second = await start(["--data", "second"], { SELVEDGE_TOKEN: "a-token-of-my-own" });
  expect(second.output()).not.toContain("a-token-of-my-own");
  expect((await second.api("/zones"))[0].id).not.toBe((await first.api("/zones"))[0].id);

  expect(await first.stop("SIGINT")).toBe(0);
  expect(await second.stop("SIGTERM")).toBe(0);
  await expect(fetch(first.url)).rejects.toThrow();
});

test("workerd does not outlive a killed CLI, and the folder opens again", async () => {
  const server = await start(["--data", "killed"]);
  server.child.kill("SIGKILL");
  const answers = () => fetch(server.url).then(Boolean, () => false);
  await expect.poll(answers, { timeout: 20_000 }).toBe(false);
  expect((await start(["--data", "killed"])).token).toBe(server.token);
});

test("backup and restore round-trip the data, and lose none that was there", async () => {
  const original = await start(["--data", "original"]);
  const [zone] = await original.api("/zones");
  const made = await original.api("/user/tokens", { name: "kept", scopes: ["zone:read"] });
  await original.api(`/zones/${zone.id}/rulesets`, {
    name: "kept",
    kind: "zone",
    phase: "http_request_cache_settings",
  });
  const rulesets = await original.api(`/zones/${zone.id}/rulesets`);
  await fetch(`${original.url}/counted`);
  await original.stop();

  expect((await cli("backup", "b.tar.gz", "--data", "original")).code).toBe(0);
  expect((await cli("backup", "b.tar.gz", "--data", "original")).stderr).toContain(
    "already exists",
  );
  expect((await cli("restore", "b.tar.gz", "--data", "copy")).code).toBe(0);

  const whole = readFileSync(join(home.path, "b.tar.gz"));
  writeFileSync(join(home.path, "cut.tar.gz"), whole.subarray(0, whole.length / 2));
  const cut = await cli("restore", "cut.tar.gz", "--data", "copy", "--replace");
  expect(cut.stderr).toContain("not a whole backup");
  expect((await cli("restore", "b.tar.gz", "--data", "copy")).stderr).toContain("--replace");
  const replaced = await cli("restore", "b.tar.gz", "--data", "copy", "--replace");
  expect(existsSync(join(/now in (.*)/.exec(replaced.stdout)[1], "state/api"))).toBe(true);

  const copy = await start(["--data", "copy"]);
  expect(copy.token).toBe(original.token);
  expect((await copy.api("/user/tokens")).map(({ id }) => id)).toEqual([made.id]);
  expect(await copy.api(`/zones/${zone.id}/rulesets`)).toEqual(rulesets);
  const report = await copy.api(`/zones/${zone.id}/analytics/http?metrics=requests`);
  expect(report.rows).toEqual([{ requests: 1 }]);
});

test("init writes a configuration once, and --version and --help answer", async () => {
  const project = temporaryFolder();
  onTestFinished(project.remove);
  const init = () => runCli(["init", "--origin", "https://example.com"], { cwd: project.path });
  expect((await init()).code).toBe(0);
  expect(readFileSync(join(project.path, "selvedge.toml"), "utf8")).toContain(
    '\norigin = "https://example.com"',
  );
  expect((await init()).stderr).toContain("already exists");
  expect((await cli("--version")).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect((await cli("--help")).stdout).toContain("restore");
});
