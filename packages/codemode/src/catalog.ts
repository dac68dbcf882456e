import { Api } from "./api/api.ts";
import { Variables } from "./api/variables.ts";
import { attempt } from "./failure.ts";
import type { Limits } from "./limits.ts";
import type { Caller, CodeModeOptions } from "./options.ts";
import { Upstream } from "./portal/upstream.ts";
import type { ExecuteGlobals, SearchGlobals } from "./sandbox/protocol.ts";

async function mapValues<T, U>(map: Map<string, T>, convert: (value: T) => Promise<U>) {
  const entries = [...map].map(async ([name, value]) => [name, await convert(value)] as const);
  return Object.fromEntries(await Promise.all(entries));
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
          digest: (await api.load()).digest,
          hidden: await api.hiddenFrom(caller),
        })),
      ),
      mapValues(wantsTools ? view.servers : new Map<string, Upstream>(), (server) =>
        attempt(() => server.toolsFor(caller, isNamed(server) ? this.#timeoutMs : undefined)),
      ),
    ]);
    return { tool: "search", defaultApi, specs, servers };
  }

  async executeGlobals(view: View<C>, caller: C, code: string): Promise<ExecuteGlobals> {
    const { defaultApi } = view;
    // A global variable is the default API's, or else that of the first API to have it.
    const owners = new Map<string, Api<C>>();
    for (const api of [view.apis.get(defaultApi ?? "") ?? [], [...view.apis.values()]].flat()) {
      for (const name of Object.keys(api.options.variables ?? {})) {
        if (!owners.has(name)) owners.set(name, api);
      }
    }
    const apis = await mapValues(view.apis, (api) =>
      this.#variables.of(api, caller, (name) => {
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
