import type { Client } from "@selvedge/openapi-index";
import { sha256 } from "@selvedge/platform/sha256";
import { Api } from "./api/api.ts";
import { Variables } from "./api/variables.ts";
import { suppliedNames } from "./credential.ts";
import { attempt } from "./failure.ts";
import type { Limits } from "./limits.ts";
import { Meanings } from "./meanings.ts";
import { memberOf } from "./member.ts";
import type { Caller, CodeModeOptions } from "./options.ts";
import { Upstream } from "./portal/upstream.ts";
import type { ExecuteGlobals, SearchGlobals } from "./sandbox/protocol.ts";

async function mapValues<T, U>(map: Map<string, T>, convert: (value: T) => Promise<U>) {
  const entries = [...map].map(async ([name, value]) => [name, await convert(value)] as const);
  return Object.fromEntries(await Promise.all(entries));
}

function clientOf<C extends Caller>({ name, options }: Api<C>, isDefault: boolean): Client {
  const client = isDefault ? "api" : memberOf("apis", name);
  const variables = Object.keys(options.variables ?? {}).map((variable) => [
    variable,
    isDefault ? variable : memberOf(client, variable),
  ]);
  return {
    name: client,
    variables: Object.fromEntries(variables),
    supplied: suppliedNames(options),
  };
}

/** The APIs and servers that one caller may use. */
export interface View<C extends Caller> {
  apis: Map<string, Api<C>>;
  servers: Map<string, Upstream>;
  defaultApi: string | undefined;
}

/**
 * Every API and server, and the globals that stand for them. Globals are synchronous, so they are
 * prepared ahead of the script; what its text never names is left out, and costs nothing.
 */
export class Catalog<C extends Caller> {
  readonly #all: View<C>;
  readonly #variables: Variables<C>;
  readonly #digests = new WeakMap<Uint8Array, string>();
  readonly #meanings: Meanings;
  readonly #timeoutMs: number;

  constructor(
    { apis = {}, mcpServers = {}, defaultApi, lexicon }: CodeModeOptions<C>,
    limits: Limits,
  ) {
    if (defaultApi !== undefined && !Object.hasOwn(apis, defaultApi)) {
      throw new Error(`defaultApi is "${defaultApi}", which is not among the APIs`);
    }
    this.#timeoutMs = limits.timeoutMs;
    this.#meanings = new Meanings(lexicon);
    this.#variables = new Variables(limits);
    this.#all = {
      apis: new Map(Object.entries(apis).map(([name, api]) => [name, new Api(name, api)])),
      servers: new Map(
        Object.entries(mcpServers).map(([name, to]) => [name, new Upstream(name, to)]),
      ),
      defaultApi: defaultApi ?? Object.keys(apis)[0],
    };
  }

  viewFor(caller: C): View<C> {
    const apis = new Map([...this.#all.apis].filter(([, api]) => api.isVisibleTo(caller)));
    const servers = new Map([...this.#all.servers].filter(([, to]) => to.isVisibleTo(caller)));
    const { defaultApi } = this.#all;
    // Never another API in its place: a script written for one must not run against the other.
    return { apis, servers, defaultApi: apis.has(defaultApi ?? "") ? defaultApi : undefined };
  }

  /** Puts into `files`, by digest, the bytes that the sandbox may ask for. */
  async searchGlobals(
    view: View<C>,
    caller: C,
    code: string,
    files: Map<string, Uint8Array>,
  ): Promise<SearchGlobals> {
    const { defaultApi } = view;
    const wantsAll = /\b(specs|searchAll)\b/.test(code);
    const isWanted = (name: string) => wantsAll || name === defaultApi || code.includes(name);
    const apis = new Map([...view.apis].filter(([name]) => isWanted(name)));
    const wantsTools = /\b(mcp|MCP|search|searchAll)\b/.test(code);
    const isNamed = ({ name }: Upstream) =>
      [`mcp.${name}`, `mcp["${name}"]`, `mcp['${name}']`].some((form) => code.includes(form));
    const lookUp = /\bsearch(All)?\b/.test(code)
      ? await attempt(() => this.#meanings.in(code))
      : undefined;
    const meaningsIn = lookUp && "value" in lookUp ? lookUp.value : undefined;
    const [specs, servers] = await Promise.all([
      mapValues(apis, (api) =>
        attempt(async () => {
          const spec = await api.load();
          const digest = await this.#offer(spec.bytes, files);
          const client = clientOf(api, api.name === defaultApi);
          return {
            digest,
            hidden: api.hiddenFrom(caller, spec),
            client,
            meanings: meaningsIn?.(spec.archive.searchIndex),
          };
        }),
      ),
      mapValues(wantsTools ? view.servers : new Map<string, Upstream>(), (server) =>
        attempt(async () => {
          const list = await server.toolsFor(caller, isNamed(server) ? this.#timeoutMs : undefined);
          return { ...list, meanings: meaningsIn?.(list.index) };
        }),
      ),
    ]);
    const whyWordsAlone = lookUp && "error" in lookUp ? lookUp.error.message : undefined;
    return { tool: "search", defaultApi, specs, servers, whyWordsAlone };
  }

  async #offer(bytes: Uint8Array, files: Map<string, Uint8Array>): Promise<string> {
    const digest = this.#digests.get(bytes) ?? (await sha256(bytes));
    this.#digests.set(bytes, digest);
    files.set(digest, bytes);
    return digest;
  }

  async executeGlobals(
    view: View<C>,
    caller: C,
    code: string,
    given: Record<string, string | undefined>,
  ): Promise<ExecuteGlobals> {
    const { defaultApi } = view;
    // A global variable is the default API's, or else that of the first API to have it.
    const owners = new Map<string, Api<C>>();
    for (const api of [view.apis.get(defaultApi ?? "") ?? [], [...view.apis.values()]].flat()) {
      for (const name of Object.keys(api.options.variables ?? {})) {
        if (!owners.has(name)) owners.set(name, api);
      }
    }
    const apis = await mapValues(view.apis, (api) =>
      this.#variables.of(api, caller, given, (name) => {
        return code.includes(name) && (owners.get(name) === api || /\bapis\b/.test(code));
      }),
    );
    const variables: ExecuteGlobals["variables"] = {};
    for (const [apiName, api] of view.apis) {
      for (const [name, value] of Object.entries(apis[apiName] ?? {})) {
        if (owners.get(name) === api) variables[name] = value;
      }
    }
    return { tool: "execute", defaultApi, apis, variables, servers: [...view.servers.keys()] };
  }
}
