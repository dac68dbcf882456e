import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { type Config, serializeConfig } from "miniflare";

const WORKERD: string = createRequire(import.meta.url)("workerd").default;

/**
 * Runs workerd so that Ctrl-C reaches only the parent, which stops things in order, and so that
 * workerd cannot outlive the parent: descriptor 4 closes however the parent ends.
 */
const LAUNCHER = `trap '' INT; (read -r _ <&4 || kill -9 $$) >/dev/null 2>&1 3>&- & exec "$@" 4<&-`;

/** Any V8 flag makes workerd say this as it starts. */
const HARMLESS = /bootstrap compile cache failed its compatibility check/;

const FIRST_RETRY_MS = 20;
const LAST_RETRY_MS = 5_000;

export interface WorkerdOptions {
  /** Called at each start, with the TCP port of the start before, if there was one. */
  configure(port: number | undefined): Promise<Config>;
  onLog(line: string): void;
}

/** One workerd process, which is started again whenever it dies. */
export class WorkerdProcess extends EventEmitter<{ ready: []; crash: [cause: string] }> {
  /** The TCP port that it listens on, if any. */
  port: number | undefined;
  readonly #options: WorkerdOptions;
  #child: ChildProcess | undefined;
  #closed: Promise<unknown> | undefined;
  #wanted = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(options: WorkerdOptions) {
    super();
    this.#options = options;
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Resolves once every socket listens. */
  start(): Promise<void> {
    this.#wanted = true;
    return this.#launch();
  }

  /** Kills the process, which then starts again. */
  kill(): void {
    this.#child?.kill("SIGKILL");
  }

  /** Ends the process for good. On SIGTERM it first answers the requests that it has begun. */
  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGKILL"): Promise<void> {
    this.#wanted = false;
    clearTimeout(this.#retry);
    this.#child?.kill(signal);
    // Not just its exit: a start before its pipes have closed would make that look like a crash.
    await this.#closed;
  }

  async #launch(): Promise<void> {
    const config = await this.#options.configure(this.port);
    if (!this.#wanted) return;
    const args = [WORKERD, "serve", "--binary", "--experimental", "--control-fd=3", "-"];
    const child = spawn("/bin/sh", ["-c", LAUNCHER, "workerd", ...args], {
      stdio: ["pipe", "pipe", "pipe", "pipe", "pipe"],
      env: { TZ: "UTC" },
    });
    this.#child = child;
    const [stdin, stdout, stderr, control, lifeline] = child.stdio as unknown as Pipes;
    // A write fails only if workerd has ended, which its exit reports.
    for (const pipe of [stdin, lifeline]) pipe.on("error", () => {});
    child.once("exit", () => {
      this.#child = undefined;
      lifeline.end("\n");
    });
    stdin.end(serializeConfig(config));

    const early: string[] = [];
    let onLine: (line: string) => void = (line) => early.push(line);
    for (const input of [stdout, stderr]) {
      createInterface({ input }).on("line", (line) => HARMLESS.test(line) || onLine(line));
    }
    const closed = once(child, "close");
    this.#closed = closed;
    if (!(await this.#listening(control, config))) {
      await closed;
      throw new Error(`workerd did not start:\n${early.join("\n")}`);
    }
    onLine = this.#options.onLog;
    early.forEach(onLine);
    void closed.then(([code, signal]) => this.#revive(signal ?? `exit code ${code}`));
    this.emit("ready");
  }

  async #listening(control: Readable, { sockets = [] }: Config): Promise<boolean> {
    let remaining = sockets.length;
    for await (const line of createInterface({ input: control })) {
      const { event, port } = JSON.parse(line);
      if (event !== "listen") continue;
      if (port) this.port = port;
      if (--remaining === 0) return true;
    }
    return false;
  }

  #revive(cause: string, delay = FIRST_RETRY_MS): void {
    if (!this.#wanted || this.#child) return;
    this.emit("crash", cause);
    this.#retry = setTimeout(() => {
      this.#launch().catch((error) =>
        this.#revive(error.message, Math.min(delay * 4, LAST_RETRY_MS)),
      );
    }, delay);
  }
}

type Pipes = [Writable, Readable, Readable, Readable, Writable];
