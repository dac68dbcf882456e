import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { CLI, startOrigin } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../src/runtime/address.ts";
import { exchange, install, send } from "./support.ts";

async function originSaying(text) {
  const origin = await startOrigin((_, response) => response.write(text, () => response.end()));
  onTestFinished(origin.close);
  return origin.url;
}

test("it serves on when the reader of its output has gone", async () => {
  const port = await freePort({ host: "127.0.0.1", port: 0 });
  const origin = await startOrigin((request) => request.socket.destroy());
  onTestFinished(origin.close);
  const home = install({ origin: origin.url, port });
  const child = spawn(process.execPath, [CLI, "start"], { cwd: home.path() });
  onTestFinished(() => child.kill("SIGKILL"));
  child.stdout.destroy();
  child.stderr.destroy();
  const status = async (path) => (await send(`http://127.0.0.1:${port}${path}`)).status;
  await expect.poll(() => status("/_edge/health")).toBe(200);
  for (let failure = 0; failure < 5; failure++) expect(await status("/")).toBe(502);
  expect([await status("/_edge/health"), child.exitCode]).toEqual([200, null]);
});

test("SIGHUP takes a good file, and keeps the old configuration for a bad one", async () => {
  const home = install({ origin: await originSaying("first") });
  const server = await home.start();
  const reload = async (outcome) => {
    const seen = server.output().length;
    // To the whole group, as a closing terminal sends it.
    process.kill(-server.child.pid, "SIGHUP");
    await expect.poll(() => server.output().slice(seen)).toMatch(outcome);
    return (await send(server.url)).text;
  };

  writeFileSync(home.path("selvedge.toml"), "origin = ");
  expect(await reload(/reload_failed.*selvedge.toml:1/)).toBe("first");
  const origin = await originSaying("second");
  home.configure({ origin, port: 1 });
  expect(await reload(/reload_failed.*port: .*restart/)).toBe("first");
  home.configure({ origin, access_log: { path: "no/such/folder" } });
  expect(await reload(/reload_failed.*no\/such\/folder/)).toBe("first");
  home.configure({ origin });
  expect(await reload(/config.reloaded/)).toBe("second");
  expect(server.output()).not.toContain("process.restarting");
  expect(await server.stop()).toBe(0);
});

test("the combined log has the client, keeps text in its field, and follows a rotation", async () => {
  const access_log = { format: "combined", path: "access.log" };
  const home = install({ origin: await originSaying("page"), access_log });
  const { url } = await home.start();
  const log = home.path("access.log");
  const headers = { referer: "https://a.example/from?key=secret", "user-agent": 'a" 200 "\\b' };
  await send(`${url}/path?key=secret`, { headers, localAddress: "127.0.0.7" });
  await expect
    .poll(() => readFileSync(log, "utf8").replace(/\[\d\d\/\w{3}\/\d{4}(:\d\d){3} \+0000\]/, "[]"))
    .toBe(
      '127.0.0.7 - - [] "GET /path HTTP/1.1" 200 4 "https://a.example/from" "a\\x22 200 \\x22\\x5Cb"\n',
    );

  renameSync(log, `${log}.1`);
  await exchange(url, "GET /client/v4/zones HTTP/1.0\r\nHost: localhost\r\n\r\n");
  await expect.poll(() => existsSync(log) && readFileSync(log, "utf8")).toMatch(/zones .*" 401 /);
});

test("the systemd unit is unprivileged, and start tells systemd when it serves", async () => {
  const home = install({ data: "50% full", access_log: { path: "access.log" } });
  const { stdout: unit } = await home.cli("systemd");
  expect(unit).toMatch(/^Type=notify$.*^User=selvedge$/ms);
  expect(unit).toContain(`ReadWritePaths="${home.path("50%% full")}"`);
  expect((await home.cli("systemd", "--user", "root")).code).toBe(1);
  if (existsSync("/usr/bin/systemd-analyze")) {
    writeFileSync(home.path("selvedge.service"), unit);
    const verify = `systemd-analyze verify ${home.path("selvedge.service")} 2>&1`;
    expect(execFileSync("sh", ["-c", verify], { encoding: "utf8" })).not.toContain("selvedge");
  }

  writeFileSync(home.path("systemd-notify"), '#!/bin/sh\necho "$@" > notified', { mode: 0o755 });
  await home.start('PATH=$PWD:$PATH NOTIFY_SOCKET=$PWD/notify RUNTIME_DIRECTORY=$PWD exec "$@"');
  await expect.poll(() => readFileSync(home.path("notified"), "utf8")).toBe("--ready\n");
  expect((await home.cli("backup", "live.tar.gz")).code).toBe(0);
});
