import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { UsageError } from "./errors.ts";
import { TOKEN_FILE } from "./runtime/data-folder.ts";

export const DEFAULT_DATA = ".selvedge/default";
const DEFAULT_URL = "http://127.0.0.1:8787";

export interface RemoteOptions {
  url: string;
  data?: string;
}

/** The flags of a command that talks to a running Selvedge. */
export function withRemoteOptions(command: Command): Command {
  return command
    .option("--url <url>", "the Selvedge to talk to", DEFAULT_URL)
    .option("--data <folder>", "read the admin token from here, if SELVEDGE_TOKEN is not set");
}

export interface Remote {
  /** `/zones/<id>` */
  zonePath: string;
  /** Sends an authenticated request to a path below `/client/v4`. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
  /** The same, giving the envelope's `result` or throwing its errors. */
  call<Result>(path: string, init?: RequestInit): Promise<Result>;
}

export async function connectTo({ url, data }: RemoteOptions): Promise<Remote> {
  const base = URL.parse("/client/v4", url);
  if (!base) throw new UsageError(`--url: ${url} is not a URL`);
  const token = process.env.SELVEDGE_TOKEN || (await localToken(base, data));

  const send: Remote["fetch"] = (path, init = {}) => {
    const headers = new Headers(init.headers);
    headers.set("authorization", `Bearer ${token}`);
    return fetch(base + path, { ...init, headers }).catch((error) => {
      throw new UsageError(`Cannot reach ${base.origin}: ${error.cause?.message ?? error.message}`);
    });
  };
  const call = async <Result>(path: string, init?: RequestInit) =>
    resultOf<Result>(await send(path, init));

  const [zone] = await call<[{ id: string }]>("/zones");
  return { zonePath: `/zones/${zone.id}`, fetch: send, call };
}

/** A token kept on disk goes to another machine only if its folder was named. */
async function localToken(base: URL, data: string | undefined): Promise<string> {
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(base.hostname);
  const folder = data ?? (isLocal ? DEFAULT_DATA : undefined);
  const file = folder && join(folder, TOKEN_FILE);
  if (!file || !existsSync(file)) {
    throw new UsageError("No token: set SELVEDGE_TOKEN, or give the server's folder with --data");
  }
  return (await readFile(file, "utf8")).trim();
}

async function resultOf<Result>(response: Response): Promise<Result> {
  const envelope = (await response.json().catch(() => ({}))) as {
    success?: boolean;
    result: Result;
    errors?: { message: string }[];
  };
  if (envelope.success) return envelope.result;
  const causes = envelope.errors?.map(({ message }) => message).join("\n");
  throw new UsageError(
    causes ?? `${response.url} answered ${response.status}, and not as Selvedge`,
  );
}
