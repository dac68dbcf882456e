import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "../runtime/ask.ts";
import { logLine, type OnLog } from "../runtime/log.ts";
import { type Launch, Supervised } from "../runtime/supervised.ts";
import { ADMIN_HOST } from "./caddy-config.ts";

const START_WITHIN_MS = 30_000;
const HEADERS = { host: ADMIN_HOST, "content-type": "application/json" };

/** Caddy, with its files and its admin socket in a private folder. */
export class CaddyProcess extends Supervised {
  readonly adminSocket: string;
  readonly #program: string;
  readonly #folder: string;
  readonly #onLog: OnLog;
  #config = "";

  constructor(program: string, folder: string, onLog: OnLog) {
    super();
    this.adminSocket = join(folder, "caddy");
    this.#program = program;
    this.#folder = folder;
    this.#onLog = onLog;
  }

  /** Starts it, or changes its configuration while it serves. Tells whether anything changed. */
  async load(config: object): Promise<boolean> {
    const body = JSON.stringify(config);
    if (body === this.#config) return false;
    if (this.isWanted) (await ask(this.adminSocket, "/load", { body, headers: HEADERS })).resume();
    this.#config = body;
    await this.start();
    return true;
  }

  protected async prepare(): Promise<Launch> {
    const file = join(this.#folder, "caddy.json");
    await writeFile(file, this.#config, { mode: 0o600 });
    return {
      command: [this.#program, "run", "--config", file],
      env: { HOME: this.#folder },
      ready: (control) => this.#answers(control),
    };
  }

  /** Only chosen fields pass: Caddy's lines also hold requests, with their queries and headers. */
  protected onLine(line: string): void {
    if (!/^\{.*\}$/.test(line)) {
      this.#onLog(line);
      return;
    }
    const { level, logger = "", msg, error, identifier } = JSON.parse(line);
    const isNews = /^tls\.(obtain|renew)/.test(logger) && msg.includes("success");
    if (!isNews && (level === "info" || level === "warn")) return;
    const fields = { message: msg, host: identifier, error };
    this.#onLog(
      isNews ? logLine("info", "tls.certified", fields) : logLine("error", "tls.failed", fields),
    );
  }

  /** Caddy gives its configuration only once that is running. */
  async #answers(control: Readable): Promise<boolean> {
    control.resume();
    const signal = AbortSignal.timeout(START_WITHIN_MS);
    for (; !control.closed && !signal.aborted; await sleep(20)) {
      const options = { method: "GET", headers: HEADERS, signal };
      const reply = await ask(this.adminSocket, "/config/apps", options).catch(() => undefined);
      if (reply?.resume()) return true;
    }
    return false;
  }
}
