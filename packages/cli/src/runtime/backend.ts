import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { RpcCalls } from "./rpc-calls.ts";
import type { WorkerdProcess } from "./workerd-process.ts";

/** How long a restart keeps new requests waiting, each time that it looks for a quiet moment. */
const HOLD_MS = 1_000;
/** After this long, a restart cuts what is still under way. */
const RESTART_WITHIN_MS = 600_000;
const PULSE_DEADLINE_MS = 3_000;
/** setTimeout's own limit. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

export interface BackendOptions {
  process: WorkerdProcess;
  /** The socket that callers use, and the one on which the process listens. */
  socket: string;
  innerSocket: string;
  /** It sleeps after this long with nothing to do. The default is never. */
  idleMs?: number;
  /** Called when the last call has ended. */
  onQuiet(): void;
  /** Called once the process has ended. Gives the time of its next alarm, if it has one. */
  onAsleep(): number | undefined;
  onFailure(error: Error): void;
}

/**
 * A process behind the gateway. Callers reach it through a relay, so it can start when first
 * called, sleep when idle, and be restarted between calls.
 */
export class Backend {
  readonly #options: BackendOptions;
  readonly #server: Server;
  /** Each caller's connection, with its calls if it carries RPC. Otherwise it is one request. */
  readonly #callers = new Map<Socket, RpcCalls | undefined>();
  /** Starts, stops and pauses take turns. */
  #turn: Promise<unknown> = Promise.resolve();
  #hold: Promise<unknown> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;
  #hasFailed = false;

  constructor(options: BackendOptions) {
    this.#options = options;
    this.#server = createServer((caller) => {
      // A caller learns of any failure from the end of its connection.
      caller.on("error", () => {});
      this.#relay(caller).catch(() => caller.destroy());
    }).listen(options.socket);
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#options.process.pid;
  }

  /** Starts it now, or again after `stop`. */
  start(): Promise<void> {
    this.#isStopped = false;
    return this.#wake();
  }

  /** Kills the process, which then starts again. */
  kill(): void {
    this.#options.process.kill();
  }

  /** Ends it. Calls then fail, until `start`. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#options.process.stop();
    await this.sleep();
  }

  /** Ends the process until it is next called, or one of its alarms is due. */
  sleep(): Promise<void> {
    for (const caller of this.#callers.keys()) caller.destroy();
    return this.#inTurn(async () => {
      await this.#options.process.stop();
      clearTimeout(this.#timer);
      const alarm = this.#options.onAsleep();
      if (alarm === undefined || this.#isStopped) return;
      this.#after(alarm - Date.now(), () => this.#wake().catch(() => {}));
    }).catch(this.#options.onFailure);
  }

  /** Gives it a new process at a moment when no call is under way. */
  async restart(): Promise<void> {
    const deadline = Date.now() + RESTART_WITHIN_MS;
    while (this.#isBusy() && Date.now() < deadline) {
      const hold = Promise.withResolvers<void>();
      this.#hold = hold.promise;
      const until = Date.now() + HOLD_MS;
      while (this.#isBusy() && Date.now() < until) await sleep(5);
      hold.resolve();
      if (this.#isBusy()) await sleep(HOLD_MS);
    }
    if (!this.#options.process.isWanted) return;
    await Promise.all([this.sleep(), this.#wake()]);
  }

  /** Freezes it, so that its files do not change, until `resumed`. Resolves once it is frozen. */
  pause(resumed: Promise<unknown>): Promise<void> {
    const { process } = this.#options;
    const frozen = this.#inTurn(async () => process.kill("SIGSTOP"));
    void this.#inTurn(() => resumed.then(() => process.kill("SIGCONT")));
    return frozen;
  }

  /** Whether it would answer a call. Asking neither wakes it nor keeps it awake. */
  async isHealthy(): Promise<boolean> {
    const { process, innerSocket } = this.#options;
    if (this.#hasFailed) await this.#wake().catch(() => {});
    await this.#turn;
    if (this.#isStopped || this.#hasFailed) return false;
    if (!process.isWanted) return true;
    // workerd itself refuses this, on the thread that runs the Worker.
    const pulse = connect(innerSocket);
    pulse.write("PULSE\r\n\r\n");
    return once(pulse, "data", { signal: AbortSignal.timeout(PULSE_DEADLINE_MS) })
      .then(Boolean, () => false)
      .finally(() => pulse.destroy());
  }

  async close(): Promise<void> {
    this.#server.close();
    await this.stop();
  }

  #wake(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#isStopped) throw new Error("It is stopped");
      try {
        await this.#options.process.start();
        this.#hasFailed = false;
        this.#sleepWhenIdle();
      } catch (error) {
        if (!this.#hasFailed && !this.#isStopped) this.#options.onFailure(error as Error);
        this.#hasFailed = true;
        throw error;
      }
    });
  }

  async #relay(caller: Socket): Promise<void> {
    const [first] = (await once(caller, "data")) as [Buffer];
    caller.pause().unshift(first);
    const calls = first.subarray(0, 8).toString() === "CONNECT " ? new RpcCalls() : undefined;
    if (!calls) await this.#hold;
    if (caller.destroyed) return;
    this.#callers.set(caller, calls);
    caller.on("close", () => {
      this.#callers.delete(caller);
      this.#noteProgress();
    });
    await this.#wake();
    if (caller.destroyed) return;

    const callee = connect(this.#options.innerSocket);
    callee.on("error", () => {}).on("close", () => caller.destroySoon());
    caller.on("close", () => callee.destroy());
    if (calls) {
      caller.on("data", calls.fromCaller).pipe(callee);
      callee.on("data", (chunk: Buffer) => {
        calls.fromCallee(chunk);
        this.#noteProgress();
      });
      callee.pipe(caller);
    } else {
      caller.pipe(callee);
      // One request for each connection: a pooled one would look busy, and race with a restart.
      callee.once("data", (head: Buffer) => {
        caller.write(head.toString("latin1").replace("\r\n", "$&Connection: close$&"), "latin1");
        callee.pipe(caller);
      });
    }
  }

  #isBusy(): boolean {
    return this.#callers.values().some((calls) => calls?.isBusy ?? true);
  }

  #noteProgress(): void {
    if (!this.#options.process.isWanted || this.#isBusy()) return;
    this.#options.onQuiet();
    this.#sleepWhenIdle();
  }

  #sleepWhenIdle(): void {
    const { idleMs } = this.#options;
    if (idleMs !== undefined) this.#after(idleMs, () => this.#isBusy() || this.sleep());
  }

  #after(ms: number, action: () => unknown): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, Math.max(0, Math.min(ms, LONGEST_WAIT_MS))).unref();
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(step);
    this.#turn = done.catch(() => {});
    return done;
  }
}
