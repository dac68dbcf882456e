import { Archive, type Operation, serverUrl, suggestOperations } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import { refusalOf } from "../access.ts";
import { redact, secretsOf } from "../credential.ts";
import { clip, messageOf, ResponseError } from "../failure.ts";
import type { Ledger } from "../ledger.ts";
import type { ApiOptions, Caller } from "../options.ts";
import { checkMessageSize } from "../sandbox/message-size.ts";
import type { ApiResult } from "../sandbox/protocol.ts";
import { canRead, isGraphql, isWrite } from "./effect.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { parseReply, type Reply, toResult } from "./reply.ts";
import { type Route, send } from "./send.ts";

export interface LoadedSpec {
  bytes: Uint8Array;
  digest: string;
  archive: Archive;
  base: URL;
}

const MAX_QUOTED_BODY_LENGTH = 1500;
const PLANNED: ApiResult = { success: true, status: 202, result: {}, headers: {}, dry_run: true };

/** One HTTP API: its document, and the only way from a script to its server. */
export class Api<C extends Caller> {
  readonly target: string;
  readonly options: ApiOptions<C>;
  // Only results are kept. In Workers, a promise dies with the request that made it.
  #spec: LoadedSpec | undefined;

  constructor(name: string, options: ApiOptions<C>) {
    this.target = `api.${name}`;
    this.options = options;
  }

  get loaded(): LoadedSpec | undefined {
    return this.#spec;
  }

  async load(): Promise<LoadedSpec> {
    try {
      this.#spec ??= await loadSpec(this.options);
      return this.#spec;
    } catch (error) {
      throw new Error(`The document of ${this.target} could not be loaded: ${messageOf(error)}`);
    }
  }

  isVisibleTo(caller: C): boolean {
    return this.#refusal(caller, false) === undefined;
  }

  /** The operations that the caller has no way to use. */
  async hiddenFrom(caller: C): Promise<number[]> {
    const { archive } = await this.load();
    if (!this.options.ownScopes && !this.#refusal(caller, true)) return [];
    return archive.operations.filter((one) => !this.#offers(one, caller)).map(({ id }) => id);
  }

  async request(input: unknown, caller: C, ledger: Ledger): Promise<ApiResult> {
    ledger.spendRequest();
    checkMessageSize(input);
    const spec = await this.load();
    const request = await prepare(input, spec);
    ledger.spendBytes(request.body?.bytes.length ?? 0);
    const { method, path, operation, given } = request;
    const write = isWrite(request, this.options);
    const advice = () => {
      if (operation) return "";
      const offered = spec.archive.operations.filter((one) => this.#offers(one, caller));
      return `The API's document has no such operation. ${suggestOperations(offered, method, path)}`;
    };

    const preview = {
      warning: (ledger.dryRun && write && advice()) || undefined,
      query: request.url.search.slice(1) || undefined,
      body: given.body,
    };
    const intent = { target: this.target, method, path, write };
    // Before the request is entered: one that lacks its credential is never sent.
    const secrets = secretsOf(this.options);
    const record = ledger.admit(intent, preview, this.#refusal(caller, write, operation));
    if (!record) return PLANNED;

    const { options } = this;
    const transport = (outgoing: Request) => options.fetch?.(outgoing, caller) ?? fetch(outgoing);
    const route = { base: spec.base, options, ledger, fetch: transport };
    const reply = await this.#exchange(request, write, route, secrets);
    Object.assign(record, { outcome: "answered", status: reply.status });
    if (reply.status < 400) return toResult(reply, isGraphql(path, operation, this.options));
    const { status, body } = reply;
    const quoted = body instanceof Uint8Array ? `${body.length} bytes` : JSON.stringify(body);
    const message = `${method} ${path} failed with ${status}: ${clip(quoted, MAX_QUOTED_BODY_LENGTH)}`;
    throw new ResponseError(status < 500 ? `${message}\n${advice()}`.trim() : message, reply);
  }

  async #exchange(
    request: Prepared,
    write: boolean,
    route: Route,
    secrets: string[],
  ): Promise<Reply> {
    try {
      const response = await send(request, write, route);
      const bytes = await new Response(route.ledger.meter(response.body)).bytes();
      return parseReply(response, bytes, secrets);
    } catch (error) {
      const reason = redact(messageOf(error), secrets);
      throw new Error(`${request.method} ${request.path} to ${this.target} failed: ${reason}`);
    }
  }

  #offers(operation: Operation, caller: C): boolean {
    return this.#refusal(caller, !canRead(operation, this.options), operation) === undefined;
  }

  #refusal(caller: C, write: boolean, operation?: Operation): string | undefined {
    return refusalOf(
      this,
      caller,
      write,
      this.options.ownScopes ? (operation?.scope ?? null) : undefined,
    );
  }
}

async function loadSpec(options: Pick<ApiOptions, "spec" | "baseUrl">): Promise<LoadedSpec> {
  const spec: unknown = typeof options.spec === "function" ? await options.spec() : options.spec;
  const given = spec instanceof ArrayBuffer ? new Uint8Array(spec) : spec;
  const bytes = given instanceof Uint8Array ? given : compile(given).archive;
  const archive = new Archive(bytes);
  const base = URL.parse(options.baseUrl ?? serverUrl(archive.root) ?? "");
  if (!base) throw new Error("it names no absolute server URL, so a base URL must be set");
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const digest = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { bytes, digest, archive, base };
}
