import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { RAISE_DESCRIPTOR_LIMIT } from "./descriptors.ts";

/**
 * Runs a program so that a terminal's signals reach only the parent, which acts on them in order,
 * and so that it cannot outlive the parent: descriptor 4 closes however the parent ends.
 */
const LAUNCHER = `trap '' INT HUP; ${RAISE_DESCRIPTOR_LIMIT}
  (read -r _ <&4 || kill -9 $$) >/dev/null 2>&1 3>&- 5>&- & exec "$@" 4<&-`;

const FIRST_RETRY_MS = 20;
const LAST_RETRY_MS = 5_000;

export interface Launch {
  command: [program: string, ...args: string[]];
  env: Record<string, string>;
  /** Open descriptors: its standard input, and a listening socket that it gets as descriptor 5. */
  input?: number;
  listener?: number;
  /** Whether it came up. It may report on descriptor 3, which is `control` here. */
  ready(control: Readable): Promise<boolean>;
}

type Pipes = [unknown, Readable, Readable, Readable, Writable];

/** A child process that is started again whenever it dies. */
export abstract class Supervised extends EventEmitter<{ crash: [cause: string] }> {
  #child: ChildProcess | undefined;
  #closed: Promise<unknown> | undefined;
  /** From `start` to `stop`. */
  #run: { ended: AbortController; up: Promise<void> } | undefined;

  /** Called at each start. */
  protected abstract prepare(): Promise<Launch>;
  protected abstract onLine(line: string): void;

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Resolves when the latest process has ended. */
  get closed(): Promise<unknown> | undefined {
    return this.#closed;
  }

  /** True from `start` to `stop`, even while it recovers from a crash. */
  get isWanted(): boolean {
    return this.#run !== undefined;
  }

  /** Resolves once it is up. After a crash, that is when the next attempt succeeds. */
  start(): Promise<void> {
    if (this.#run) return this.#run.up;
    const ended = new AbortController();
    const up = this.#launch(ended.signal).catch((error) => {
      if (!ended.signal.aborted) this.#run = undefined;
      throw error;
    });
    this.#run = { ended, up };
    return up;
  }

  /** Signals the process. If it dies of that, it starts again. */
  kill(signal: NodeJS.Signals = "SIGKILL"): void {
    this.#child?.kill(signal);
  }

  /** Ends the process for good. On SIGTERM it first answers the requests that it has begun. */
  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGKILL"): Promise<void> {
    this.#run?.ended.abort();
    this.#run = undefined;
    this.kill(signal);
    await this.#closed;
  }

  async #launch(ended: AbortSignal): Promise<void> {
    const { command, env, input, listener, ready } = await this.prepare();
    ended.throwIfAborted();
    const child = spawn("/bin/sh", ["-c", LAUNCHER, "selvedge", ...command], {
      stdio: [input ?? "ignore", "pipe", "pipe", "pipe", "pipe", listener ?? "ignore"],
      env,
    });
    this.#child = child;
    const [, stdout, stderr, control, lifeline] = child.stdio as unknown as Pipes;
    // A write fails only if the process has ended, which its exit reports.
    lifeline.on("error", () => {});
    child.once("exit", () => {
      if (this.#child === child) this.#child = undefined;
      lifeline.end("\n");
    });

    const early: string[] = [];
    let onLine: (line: string) => void = (line) => early.push(line);
    for (const pipe of [stdout, stderr]) {
      createInterface({ input: pipe }).on("line", (line) => onLine(line));
    }
    const closed = once(child, "close");
    this.#closed = closed;
    const isUp = await ready(control);
    control.resume();
    if (!isUp) {
      child.kill("SIGKILL");
      await closed;
      throw new Error(`${command[0]} did not start:\n${early.join("\n")}`);
    }
    onLine = (line) => this.onLine(line);
    early.forEach(onLine);
    void closed.then(([code, signal]) => this.#revive(ended, signal ?? `exit code ${code}`));
  }

  #revive(ended: AbortSignal, cause: string, delay = FIRST_RETRY_MS): void {
    if (ended.aborted || !this.#run) return;
    this.emit("crash", cause);
    this.#run.up = sleep(delay, undefined, { signal: ended }).then(() => this.#launch(ended));
    this.#run.up.catch((error) =>
      this.#revive(ended, error.message, Math.min(delay * 4, LAST_RETRY_MS)),
    );
  }
}
