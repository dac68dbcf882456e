import { execFile, type SpawnOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmod, writeFile } from "node:fs/promises";
import { connect, type NetConnectOpts } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, spawnServer, startOrigin, temporaryFolder } from "@selvedge/testing";

export const run = promisify(execFile);

/** Every application has this account. */
export const OWNER = { name: "owner", password: randomUUID() };

/** A temporary folder and the servers that work in it, which `stop` ends in reverse order. */
export class Host {
  readonly #temporary = temporaryFolder();
  readonly #stops: (() => Promise<unknown>)[] = [this.#temporary.remove];

  path(...parts: string[]): string {
    return join(this.#temporary.path, ...parts);
  }

  /** Runs a server until it accepts connections at `address`. */
  async serve(address: NetConnectOpts, command: string[], options: SpawnOptions = {}) {
    const [program = "", ...args] = command;
    // In a group of its own, since Apache signals its whole group when it stops.
    const child = spawn(program, args, { ...options, detached: true });
    let output = "";
    for (const pipe of [child.stdout, child.stderr]) pipe?.on("data", (text) => (output += text));
    await once(child, "spawn").catch(() => {
      throw new Error(`${program} is missing: run tests/apps/install`);
    });
    const exited = once(child, "exit");
    this.#stops.unshift(() => Promise.all([child.kill(), exited]));
    while (!(await accepts(address))) {
      if (child.exitCode !== null) throw new Error(`${program} ended:\n${output}`);
      await sleep(100);
    }
  }

  /** Runs Debian's Apache with these modules and directives, and gives its URL. */
  async apache(modules: string[], directives: string): Promise<string> {
    const port = await freePort();
    const loads = ["mpm_prefork", "authz_core", "mime", "dir", ...modules].map(
      (name) => `Include /etc/apache2/mods-available/${name}.load`,
    );
    const config = `${loads.join("\n")}
      Listen 127.0.0.1:${port}
      ServerName localhost
      User www-data
      Group www-data
      PidFile apache.pid
      ErrorLog apache.log
      TypesConfig /etc/mime.types
      ${directives}\n`;
    await writeFile(this.path("apache.conf"), config);
    await chmod(this.path(), 0o755);
    if (process.getuid?.() === 0) await run("chown", ["-R", "www-data:", this.path("www")]);
    const command = ["/usr/sbin/apache2", "-d", this.path(), "-f", "apache.conf", "-DFOREGROUND"];
    await this.serve({ host: "127.0.0.1", port }, command);
    return `http://127.0.0.1:${port}`;
  }

  /** Runs `selvedge start` in front of an origin, with nothing else configured. */
  async selvedge(origin: string) {
    const token = randomUUID();
    const flags = ["--origin", origin, "--port", "0", "--data", this.path("selvedge")];
    const server = await spawnServer([process.execPath, CLI, "start", ...flags], {
      cwd: this.path(),
      env: { SELVEDGE_TOKEN: token },
    });
    this.#stops.unshift(server.stop);
    const { url, output } = server;

    /** Calls a path below `/client/v4`, where a leading `Z` is the zone, and gives the result. */
    // biome-ignore lint/suspicious/noExplicitAny: a test knows the shape that it expects
    async function api(method: string, path: string, body?: unknown): Promise<any> {
      const zone = path.startsWith("Z") && (await api("GET", "/zones"))[0].id;
      const response = await fetch(`${url}/client/v4${path.replace(/^Z/, `/zones/${zone}`)}`, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return (await response.json()).result;
    }
    return { url, origin, token, output, api, stop: () => this.stop() };
  }

  /** Runs a set-up, and leaves nothing behind if it fails. */
  static async start<T>(setUp: (host: Host) => Promise<T>): Promise<T> {
    const host = new Host();
    try {
      return await setUp(host);
    } catch (error) {
      await host.stop();
      throw error;
    }
  }

  async stop(): Promise<void> {
    for (const stop of this.#stops.splice(0)) await stop();
  }
}

export type Site = Awaited<ReturnType<Host["selvedge"]>>;

export async function freePort(): Promise<number> {
  const { url, close } = await startOrigin(() => {});
  await close();
  return Number(new URL(url).port);
}

async function accepts(address: NetConnectOpts): Promise<boolean> {
  const socket = connect(address);
  return once(socket, "connect")
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}
