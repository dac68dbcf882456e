import { randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Config } from "miniflare";
import { capnpText } from "./capnp-text.ts";
import { type Launch, Supervised } from "./supervised.ts";

const WORKERD: string = createRequire(import.meta.url)("workerd").default;

/** Any V8 flag makes workerd say this as it starts. */
const HARMLESS = /bootstrap compile cache failed its compatibility check/;

/** The socket that takes its connections from `listener`. */
export const SHARED_SOCKET = "public";

export interface WorkerdOptions {
  /** Called at each start. */
  configure(): Promise<Config>;
  onLog(line: string): void;
  /** The descriptor of a listening socket, which other processes may share. */
  listener?: number;
  /** Where the configuration is written. The default is the system's temporary folder. */
  folder?: string;
}

/** One workerd process. */
export class WorkerdProcess extends Supervised {
  /** The TCP port that it listens on, if any. */
  port: number | undefined;
  readonly #options: WorkerdOptions;
  #text = "";

  constructor(options: WorkerdOptions) {
    super();
    this.#options = options;
  }

  /** Whether it runs with another configuration than it would now be given. */
  async isOutdated(): Promise<boolean> {
    return this.isWanted && this.#text !== capnpText(await this.#options.configure());
  }

  protected async prepare(): Promise<Launch> {
    const { configure, listener, folder = tmpdir() } = this.#options;
    const config = await configure();
    for (const { address } of config.sockets ?? []) {
      if (address?.startsWith("unix:")) rmSync(address.slice("unix:".length), { force: true });
    }
    this.#text = capnpText(config);
    const input = namelessFile(folder, this.#text);
    // The child has its own copy by then.
    setImmediate(closeSync, input);
    const flags = ["--experimental", "--import-path=/", "--control-fd=3"];
    if (listener !== undefined) flags.push(`--socket-fd=${SHARED_SOCKET}=5`);
    return {
      command: [WORKERD, "serve", ...flags, "/dev/stdin"],
      env: { TZ: "UTC" },
      input,
      listener,
      ready: (control) => this.#listening(control, config),
    };
  }

  protected onLine(line: string): void {
    if (!HARMLESS.test(line)) this.#options.onLog(line);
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
}

/** workerd reads text only from a file, and this text holds secrets. */
function namelessFile(folder: string, text: string): number {
  const path = join(folder, `selvedge-${randomUUID()}.capnp`);
  try {
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
    return openSync(path, "r");
  } finally {
    rmSync(path, { force: true });
  }
}
