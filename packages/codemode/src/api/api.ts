import { findOperation, type Operation, suggestOperations } from "@selvedge/openapi-index";
import { errorMessage } from "@selvedge/platform/log";
import { refusalOf } from "../access.ts";
import { redact, secretsOf } from "../credential.ts";
import { ResponseError } from "../failure.ts";
import type { Ledger } from "../ledger.ts";
import { memberOf } from "../member.ts";
import type { ApiOptions, Caller } from "../options.ts";
import { checkMessageSize } from "../sandbox/message-size.ts";
import type { ApiResult } from "../sandbox/protocol.ts";
import { canRead, isGraphql, isWrite } from "./effect.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { parseReply, quoteBody, type Reply, toResult } from "./reply.ts";
import { type Route, send } from "./send.ts";
import { type LoadedSpec, loadSpec } from "./spec.ts";

const PLANNED: ApiResult = { success: true, status: 202, result: {}, headers: {}, dry_run: true };

/** One HTTP API: its document, and the only way from a script to its server. */
export class Api<C extends Caller> {
  readonly name: string;
  readonly target: string;
  readonly options: ApiOptions<C>;
  // Only results are kept. In Workers, a promise dies with the request that made it.
  #spec: LoadedSpec | undefined;

  constructor(name: string, options: ApiOptions<C>) {
    this.name = name;
    this.target = `api.${name}`;
    this.options = options;
  }

  async load(): Promise<LoadedSpec> {
    try {
      this.#spec ??= await loadSpec(this.options);
      return this.#spec;
    } catch (error) {
      throw new Error(`The document of ${this.target} could not be loaded: ${errorMessage(error)}`);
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

  /** `others` are the APIs that a script may have meant, if this one lacks the operation. */
  async request(
    input: unknown,
    caller: C,
    ledger: Ledger,
    others: Api<C>[] = [],
  ): Promise<ApiResult> {
    ledger.spendRequest();
    checkMessageSize(input);
    const request = await prepare(input, await this.load());
    ledger.spendBytes(request.body?.bytes.length ?? 0);
    const { method, path, operation, given } = request;
    const write = isWrite(request, this.options);
    const advice = () => this.#adviseOn(request, caller, others);

    const preview = {
      warning: (ledger.dryRun && write && !operation && (await advice())) || undefined,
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
    const route = { options, ledger, fetch: transport };
    const reply = await this.#exchange(request, write, route, secrets);
    Object.assign(record, { outcome: "answered", status: reply.status });
    if (reply.status < 400) return toResult(reply, isGraphql(path, operation, this.options));
    const message = `${method} ${path} failed with ${reply.status}: ${quoteBody(reply)}`;
    throw new ResponseError(
      reply.status < 500 ? `${message}\n${await advice()}`.trim() : message,
      reply,
    );
  }

  /** What may be wrong with the path of a request. */
  async #adviseOn({ method, path, operation }: Prepared, caller: C, others: Api<C>[]) {
    if (/\/(undefined|null|\[object%20\w+\])(\/|$)/.test(path)) {
      return "A value in the path is missing, or is not a string.";
    }
    if (operation) return "";
    const nearest = suggestOperations(await this.#offeredTo(caller), method, path);
    const advice = `The document of ${this.name} has no such operation. ${nearest}`;
    for (const other of others) {
      if (findOperation(await other.#offeredTo(caller).catch(() => []), method, path)) {
        return `${advice}\nIf you meant ${other.name}, use ${memberOf("apis", other.name)}.request.`;
      }
    }
    return advice;
  }

  async #offeredTo(caller: C): Promise<Operation[]> {
    return (await this.load()).archive.operations.filter((one) => this.#offers(one, caller));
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
      const reason = redact(errorMessage(error), secrets);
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
