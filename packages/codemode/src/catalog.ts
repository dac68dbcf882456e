import type { Client } from "@selvedge/openapi-index";
import { sha256 } from "@selvedge/platform/sha256";
import { Api } from "./api/api.ts";
import { Variables } from "./api/variables.ts";
import { suppliedNames } from "./credential.ts";
import { attempt } from "./failure.ts";
import type { Limits } from "./limits.ts";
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
  readonly #digests = new Map<Api<C>, string>();
  readonly #timeoutMs: number;

  constructor({ apis = {}, mcpServers = {}, defaultApi }: CodeModeOptions<C>, limits: Limits) {
    if (defaultApi !== undefined && !Object.hasOwn(apis, defaultApi)) {
      throw new Error(`defaultApi is "${defaultApi}", which is not among the APIs`);
    }
    this.#timeoutMs = limits.timeoutMs;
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

  async searchGlobals(view: View<C>, caller: C, code: string): Promise<SearchGlobals> {
    const { defaultApi } = view;
    const wantsAll = /\b(specs|searchAll)\b/.test(code);
    const isWanted = (name: string) => wantsAll || name === defaultApi || code.includes(name);
    const apis = new Map([...view.apis].filter(([name]) => isWanted(name)));
    const wantsTools = /\b(mcp|MCP|search|searchAll)\b/.test(code);
    const isNamed = ({ name }: Upstream) =>
      [`mcp.${name}`, `mcp["${name}"]`, `mcp['${name}']`].some((form) => code.includes(form));
    const [specs, servers] = await Promise.all([
      mapValues(apis, (api) =>
        attempt(async () => ({
          digest: await this.#digestOf(api),
          hidden: await api.hiddenFrom(caller),
          client: clientOf(api, api.name === defaultApi),
        })),
      ),
      mapValues(wantsTools ? view.servers : new Map<string, Upstream>(), (server) =>
        attempt(() => server.toolsFor(caller, isNamed(server) ? this.#timeoutMs : undefined)),
      ),
    ]);
    return { tool: "search", defaultApi, specs, servers };
  }

  /** The bytes for a sandbox that does not have them yet. */
  async readArchive(view: View<C>, digest: string): Promise<Uint8Array> {
    const api = view.apis.values().find((one) => this.#digests.get(one) === digest);
    if (!api) throw new Error("There is no such document");
    return (await api.load()).bytes;
  }

  async #digestOf(api: Api<C>): Promise<string> {
    const digest = this.#digests.get(api) ?? (await sha256((await api.load()).bytes));
    this.#digests.set(api, digest);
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
