import { errorMessage } from "@selvedge/platform/log";
import { Catalog } from "./catalog.ts";
import { type ExecuteCall, type Executed, execute } from "./execution.ts";
import { attempt } from "./failure.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { serveMcp } from "./mcp/serve.ts";
import type { Caller, CallOptions, CodeModeOptions, ExecuteOptions } from "./options.ts";
import { report, type ToolResult } from "./report.ts";
import type { Job, Outcome } from "./sandbox/protocol.ts";
import { Supervisor, type Task } from "./sandbox/supervisor.ts";
import { compileScript, ScriptError } from "./script/compile.ts";
import { Store } from "./store.ts";

/**
 * An MCP server with two tools, `search` and `execute`, over any number of APIs and MCP servers.
 * Make one for the life of the isolate: it keeps compiled documents and lists of tools.
 *
 *     const codeMode = new CodeMode({
 *       sandbox: dynamicWorkerSandbox(env.LOADER),
 *       apis: { shop: { spec, credential: { type: "bearer", token: env.SHOP_TOKEN } } },
 *     });
 *     export default { fetch: (request) => codeMode.fetch(request, {}) };
 */
export class CodeMode<C extends Caller = Caller> {
  readonly #options: CodeModeOptions<C>;
  readonly #limits: Limits;
  readonly #catalog: Catalog<C>;
  readonly #supervisor: Supervisor;

  constructor(options: CodeModeOptions<C>) {
    this.#options = options;
    this.#limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.#catalog = new Catalog(options, this.#limits);
    this.#supervisor = new Supervisor(options.sandbox);
  }

  /** Serves MCP over Streamable HTTP. Authenticating the caller is up to you. */
  fetch(request: Request, caller: C): Promise<Response> {
    return serveMcp(request, caller, {
      info: this.#options.serverInfo ?? { name: "codemode", version: "1.0.0" },
      view: this.#catalog.viewFor(caller),
      limits: this.#limits,
      elicit: this.#options.elicit ?? true,
      search: (code, options) => this.search(code, caller, options),
      execute: (code, call) => this.#execute(code, caller, call),
    });
  }

  /** The `search` tool, for use without MCP. */
  async search(code: string, caller: C, { signal }: CallOptions = {}): Promise<ToolResult> {
    const view = this.#catalog.viewFor(caller);
    const store = new Store(caller.storage);
    const files = new Map<string, Uint8Array>();
    const globals = () => this.#catalog.searchGlobals(view, caller, code, files);
    const outcome = await this.#run(code, globals, {
      host: (message) => attempt(() => (message.type === "store" ? store.serve(message) : null)),
      readArchive: async (digest) => files.get(digest) ?? Promise.reject(new Error("No such file")),
      signal,
    });
    return report(code, outcome);
  }

  /** The `execute` tool, for use without MCP. */
  async execute(code: string, caller: C, options: ExecuteOptions = {}): Promise<ToolResult> {
    return (await this.#execute(code, caller, options)).result;
  }

  #execute(code: string, caller: C, call: ExecuteCall): Promise<Executed> {
    const { given = {}, signal } = call;
    const view = this.#catalog.viewFor(caller);
    const globals = () => this.#catalog.executeGlobals(view, caller, code, given);
    return execute(code, caller, call, {
      view,
      limits: this.#limits,
      options: this.#options,
      run: (host, tape) =>
        this.#run(code, async () => ({ ...(await globals()), tape }), {
          host,
          readArchive: () => Promise.reject(new Error("execute has no documents")),
          signal,
        }),
    });
  }

  async #run(
    code: string,
    globals: () => Promise<Job["globals"]>,
    task: Omit<Task, "job">,
  ): Promise<Outcome> {
    const { timeoutMs, maxResultLength } = this.#limits;
    try {
      const job = {
        script: compileScript(code),
        globals: await globals(),
        timeoutMs,
        maxResultLength,
      };
      return await this.#supervisor.run({ ...task, job });
    } catch (error) {
      const lines = error instanceof ScriptError && error.line ? [error.line] : [];
      return { error: { message: errorMessage(error), lines } };
    }
  }
}
