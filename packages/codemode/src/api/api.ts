import {
  checkInputs,
  findOperation,
  type Operation,
  suggestOperations,
} from "@selvedge/openapi-index";
import { errorMessage } from "@selvedge/platform/log";
import { credentialHeader, redact, type Signature, secretsOf } from "../credential.ts";
import { ResponseError } from "../failure.ts";
import type { Gate } from "../gate.ts";
import { memberOf } from "../member.ts";
import type { ApiOptions, Caller } from "../options.ts";
import { type Action, decide, isDenied } from "../policy.ts";
import { checkMessageSize } from "../sandbox/message-size.ts";
import type { ApiResult } from "../sandbox/protocol.ts";
import { within } from "../timing.ts";
import { canRead, isGraphql, isWrite, overridesMethod } from "./effect.ts";
import { exactly } from "./exact.ts";
import { Links } from "./links.ts";
import { mayMatch } from "./patterns.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { parseReply, quoteBody, type Reply, toResult } from "./reply.ts";
import { send } from "./send.ts";
import { type LoadedSpec, loadSpec } from "./spec.ts";

const PLANNED: ApiResult = { success: true, status: 202, result: {}, headers: {}, dry_run: true };
const MISSING_VALUE = /\/(undefined|null|NaN|\[object%20\w+\])(?=\/|$)/;

/** One HTTP API: its document, and the only way from a script to its server. */
export class Api<C extends Caller> {
  readonly name: string;
  readonly target: string;
  readonly options: ApiOptions<C>;
  readonly #links = new Links();
  // Only results are kept. In Workers, a promise dies with the request that made it.
  #loaded: { version: string | undefined; spec: LoadedSpec } | undefined;

  constructor(name: string, options: ApiOptions<C>) {
    this.name = name;
    this.target = `api.${name}`;
    this.options = options;
  }

  async load(): Promise<LoadedSpec> {
    try {
      const version = await this.options.specVersion?.();
      if (!this.#loaded || this.#loaded.version !== version) {
        this.#loaded = { version, spec: await loadSpec(this.options) };
      }
      return this.#loaded.spec;
    } catch (error) {
      throw new Error(`The document of ${this.target} could not be loaded: ${errorMessage(error)}`);
    }
  }

  isVisibleTo(caller: C): boolean {
    return !isDenied(this.#action(false), this.options, caller);
  }

  /** The operations that the caller has no way to use. */
  hiddenFrom(caller: C, { archive }: LoadedSpec): number[] {
    const { ownScopes, deny } = this.options;
    if (!ownScopes && !deny?.length && !isDenied(this.#action(true), this.options, caller))
      return [];
    return archive.operations.filter((one) => !this.#offers(one, caller)).map(({ id }) => id);
  }

  /** `others` are the APIs that a script may have meant, if this one lacks the operation. */
  async request(input: unknown, gate: Gate<C>, others: Api<C>[] = []): Promise<ApiResult> {
    const { ledger, caller } = gate;
    ledger.spendRequest();
    checkMessageSize(input);
    const spec = await this.load();
    const request = await prepare(input, spec, this.#links);
    ledger.spendBytes(request.body?.bytes.length ?? 0);
    for (const notice of this.#noticesOn(request, spec)) ledger.notice(notice);
    const { method, path, operation, url, given } = request;
    const advice = () => this.#adviseOn(request, caller, others);

    return gate.pass({
      action: this.#actionOf(request),
      options: this.options,
      plan: async () => {
        const [warning, query] = [(await advice()) || undefined, url.search.slice(1) || undefined];
        return { shown: { warning, query, body: given.body }, result: PLANNED };
      },
      exact: () => exactly(this.target, request),
      check: (signature) => {
        const header = this.options.ownScopes ? "Authorization" : credentialHeader(signature);
        if (header && request.headers.has(header)) {
          throw new Error(`A script cannot set the header ${header}: the host adds the credential`);
        }
      },
      send: async (signature, record) => {
        const reply = await this.#exchange(request, gate, signature);
        Object.assign(record, { outcome: "answered", status: reply.status });
        this.#links.collect(reply, spec.base);
        if (reply.status < 400) return toResult(reply, isGraphql(path, operation, this.options));
        const message = `${method} ${path} failed with ${reply.status}: ${quoteBody(reply)}`;
        throw new ResponseError(
          reply.status < 500 ? `${message}\n${await advice()}`.trim() : message,
          reply,
        );
      },
    });
  }

  /** Mistakes that a server may pass over in silence. */
  #noticesOn({ method, path, operation, url, given }: Prepared, { archive }: LoadedSpec) {
    const query = [...url.searchParams.keys()];
    const faults = operation ? checkInputs(archive, operation, query, given.body) : [];
    const missing = MISSING_VALUE.exec(path)?.[1];
    if (missing) {
      const name = operation?.path.split("/")[path.split("/").indexOf(missing)] ?? "a value";
      faults.unshift(`the path has ${decodeURI(missing)} in place of ${name}.`);
    }
    return faults.map((fault) => `${method} ${operation?.path ?? path}: ${fault}`);
  }

  /** What a request may have meant, if the document lacks it. */
  async #adviseOn({ method, path, operation }: Prepared, caller: C, others: Api<C>[]) {
    if (operation || MISSING_VALUE.test(path)) return "";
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

  async #exchange(request: Prepared, gate: Gate<C>, signature: Signature): Promise<Reply> {
    const { ledger, caller } = gate;
    const { options } = this;
    const secrets = secretsOf(signature);
    const impatience = new AbortController();
    const allowedMs = Math.min(request.given.timeoutMs ?? Infinity, ledger.patienceMs);
    const exchange = async () => {
      const response = await send(request, isWrite(request, options), {
        signature,
        ledger,
        signal: AbortSignal.any([ledger.signal, impatience.signal]),
        fetch: (outgoing) => options.fetch?.(outgoing, caller) ?? fetch(outgoing),
        allows: (hop) => decide(this.#actionOf(hop), options, caller).verdict === "allow",
      });
      return parseReply(response, await new Response(ledger.meter(response.body)).bytes(), secrets);
    };
    try {
      return await within(allowedMs, exchange(), () => {
        throw new Error(`no answer within ${allowedMs} ms`);
      });
    } catch (error) {
      impatience.abort();
      const reason = redact(errorMessage(error), secrets);
      throw new Error(`${request.method} ${request.path} to ${this.target} failed: ${reason}`);
    }
  }

  #offers(operation: Operation, caller: C): boolean {
    const action = this.#action(!canRead(operation, this.options), operation);
    const matches = (pattern: string) => mayMatch(pattern, operation.method, operation.path);
    return !isDenied({ ...action, matches }, this.options, caller);
  }

  #actionOf(request: Prepared) {
    const { method, path, operation, url } = request;
    const meant = overridesMethod(request) ? "*" : method;
    // An owner may write a pattern with the base URL's own path before it.
    const matches = (pattern: string) =>
      [path, url.pathname].some((form) => mayMatch(pattern, meant, form));
    return { ...this.#action(isWrite(request, this.options), operation), method, path, matches };
  }

  #action(write: boolean, operation?: Operation): Action {
    const scopes = this.options.ownScopes ? (operation?.scope?.split(" ") ?? []) : undefined;
    return { target: this.target, write, scopes };
  }
}
