import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "@selvedge/cli/workers";
import { startOrigin, temporaryFolder } from "@selvedge/testing";
import { vi } from "vitest";

const run = promisify(execFile);

export const PASSWORD = "a-password-for-tests";
/** Brief, so that a test sees a refresh. */
export const ACCESS_TOKEN_SECONDS = 12;

/** `GITEA`, or conda-forge's build, which is installed on first use. */
async function install(): Promise<string> {
  const prefix = join(ROOT, ".cache/gitea");
  const program = process.env.GITEA ?? join(prefix, "bin/gitea");
  if (!existsSync(program)) {
    const channel = ["--override-channels", "-c", "conda-forge", "--no-deps"];
    await run("micromamba", ["create", "--yes", "--quiet", "-p", prefix, ...channel, "gitea=1.25"]);
  }
  return program;
}

/** A real Gitea on loopback, with these users. It makes no request of its own. */
export async function startGitea(users: string[]) {
  const program = await install();
  const home = temporaryFolder();
  const { url, close } = await startOrigin(() => {});
  await close();
  writeFileSync(
    join(home.path, "app.ini"),
    `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(url).port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
ACCESS_TOKEN_EXPIRATION_TIME = ${ACCESS_TOKEN_SECONDS}
INVALIDATE_REFRESH_TOKENS = true
[cron.update_checker]
ENABLED = false
`,
  );
  const place = ["--work-path", home.path, "--config", join(home.path, "app.ini")];
  const env = { ...process.env, HOME: home.path };
  await run(program, ["migrate", ...place], { env });
  for (const user of users) {
    const account = ["--username", user, "--password", PASSWORD, "--email", `${user}@example.com`];
    await run(
      program,
      ["admin", "user", "create", "--must-change-password=false", ...account, ...place],
      { env },
    );
  }
  const server = spawn(program, ["web", ...place], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  await vi.waitUntil(
    () =>
      fetch(`${url}/api/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 90_000, interval: 250 },
  );

  return {
    url,
    /** Calls the API directly, as `user`. */
    async api(user: string, method: string, path: string, body?: object) {
      const response = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: {
          authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`,
          "content-type": "application/json",
        },
        body: JSON.stringify(body),
      });
      return response.json();
    },
    async stop(): Promise<void> {
      server.kill("SIGKILL");
      await exited;
      await home.remove();
    },
  };
}
