import { type StdioOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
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
    const input = await compile(this.#text, folder);
    // The child has its own copy by then.
    setImmediate(closeSync, input);
    const flags = ["--experimental", "--binary", "--control-fd=3"];
    if (listener !== undefined) flags.push(`--socket-fd=${SHARED_SOCKET}=5`);
    return {
      command: [WORKERD, "serve", ...flags, "-"],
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

/**
 * Gives a descriptor from which the binary form can be read. workerd could serve from the text, but
 * would keep the 5 MB that parsing it takes.
 */
async function compile(config: string, folder: string): Promise<number> {
  const [source, binary] = [namelessFile(folder), namelessFile(folder)];
  try {
    writeFileSync(source.write, config);
    const args = ["compile", "--config-only", "--import-path=/", "/dev/stdin"];
    const stdio: StdioOptions = [source.read, binary.write, "pipe"];
    const compiler = spawn(WORKERD, args, { stdio, detached: true });
    const errors = text(compiler.stderr as Readable);
    const [code] = await once(compiler, "exit");
    if (code !== 0) throw new Error(`workerd refused its configuration:\n${await errors}`);
    return binary.read;
  } catch (error) {
    closeSync(binary.read);
    throw error;
  } finally {
    for (const file of [source.read, source.write, binary.write]) closeSync(file);
  }
}

/** A configuration holds secrets, so it is never left on the disk. */
function namelessFile(folder: string): { write: number; read: number } {
  const path = join(folder, `selvedge-${randomUUID()}`);
  const file = { write: openSync(path, "wx", 0o600), read: openSync(path, "r") };
  rmSync(path);
  return file;
}
