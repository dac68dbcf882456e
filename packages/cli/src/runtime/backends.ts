import { spareSandboxes } from "@selvedge/contract/sandbox";
import { watchSandbox } from "../codemode/watchdog.ts";
import { BACKENDS, type BackendName, workersOf } from "../workers.ts";
import { Backend } from "./backend.ts";
import type { Databases } from "./databases.ts";
import { logLine, type OnLog } from "./log.ts";
import { COUNTERS, processConfig, type Site, socketPath } from "./process-config.ts";
import type { WorkerdOptions, WorkerdProcess } from "./workerd-process.ts";

const IDLE_MS = 120_000;
/** Looking at the databases after every call would cost more than the call. */
const NOTE_AFTER_MS = 10;

export interface BackendsOptions {
  /** The configuration now in force. */
  site(): Site;
  databases: Databases;
  /** These never sleep. */
  resident: readonly string[];
  idleMs?: number;
  supervise(name: string, options: Pick<WorkerdOptions, "configure">): WorkerdProcess;
  onLog: OnLog;
}

/** Every process but the gateways. */
export class Backends {
  readonly byName: Record<BackendName, Backend>;
  readonly #options: BackendsOptions;
  readonly #all = new Map<string, { backend: Backend; process: WorkerdProcess }>();
  readonly #unwatch: (() => void)[] = [];

  constructor(options: BackendsOptions) {
    this.#options = options;
    const named = BACKENDS.map((name) => [
      name,
      this.#add(name === "counters" ? COUNTERS : name, name),
    ]);
    this.byName = Object.fromEntries(named);
    this.#addSpares();
  }

  /** Restarts those that run with an earlier configuration, each when it is quiet. */
  async update(): Promise<void> {
    this.#addSpares();
    await Promise.all(
      this.#all.values().map(async ({ backend, process }) => {
        if (await process.isOutdated()) await backend.restart();
      }),
    );
  }

  async close(): Promise<void> {
    for (const unwatch of this.#unwatch) unwatch();
    await Promise.all(this.#all.values().map(({ backend }) => backend.close()));
  }

  /** Scripts that run at the same time get a process each, so that a runaway harms no other. */
  #addSpares(): void {
    for (const spare of spareSandboxes(this.#options.site().project.config.codemode.sandboxes)) {
      if (!this.#all.has(spare)) this.#add(spare, "sandbox");
    }
  }

  #add(service: string, name: BackendName): Backend {
    const { site, databases, resident, idleMs = IDLE_MS, supervise, onLog } = this.#options;
    const [worker = name] = workersOf(name);
    const socket = socketPath(site().data, service);
    const innerSocket = `${socket}.in`;
    const process = supervise(name, {
      configure() {
        if (process.pid === undefined) databases.check(worker);
        return processConfig(name, site(), innerSocket);
      },
    });
    const onFailure = ({ message }: Error) =>
      onLog(logLine("error", "process.failed", { process: name, error: message }));
    let willNote = false;
    const backend = new Backend({
      process,
      socket,
      innerSocket,
      // The counters would forget for a moment whom they are refusing.
      idleMs: resident.includes(service) || name === "counters" ? undefined : idleMs,
      onFailure,
      onQuiet() {
        if (willNote) return;
        willNote = true;
        setTimeout(() => {
          willNote = false;
          if (process.pid !== undefined) databases.noteRunning(worker);
        }, NOTE_AFTER_MS);
      },
      onAsleep: () => databases.checkpoint(worker),
    });
    if (name === "sandbox") {
      this.#unwatch.push(watchSandbox(process, innerSocket, () => site().project.config));
    }
    this.#all.set(service, { backend, process });
    return backend;
  }
}
