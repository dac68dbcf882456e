import type { Command } from "commander";
import { givenAdminToken, readAdminToken } from "./admin-token.ts";
import { UsageError } from "./errors.ts";
import { LOOPBACK_NAMES } from "./runtime/address.ts";
import { DEFAULT_DATA } from "./runtime/data-folder.ts";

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

/** The URL of a route of that Selvedge, and the token to send there. */
export async function targetOf(route: string, options: RemoteOptions) {
  const url = URL.parse(route, options.url);
  if (!url) throw new UsageError(`--url: ${options.url} is not a URL`);
  return { url, token: givenAdminToken() ?? (await localToken(url, options.data)) };
}

export async function connectTo(options: RemoteOptions): Promise<Remote> {
  const { url: base, token } = await targetOf("/client/v4", options);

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
  const isLocal = LOOPBACK_NAMES.includes(base.hostname);
  const folder = data ?? (isLocal ? DEFAULT_DATA : undefined);
  const token = folder && (await readAdminToken(folder));
  if (!token) {
    throw new UsageError("No token: set SELVEDGE_TOKEN, or give the server's folder with --data");
  }
  return token;
}

/** An envelope's `result`, or its errors as an exception. */
export async function resultOf<Result>(response: Response): Promise<Result> {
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
