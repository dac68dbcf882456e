import { waitUntil } from "cloudflare:workers";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { errorMessage, log } from "@selvedge/platform/log";
import { Catalog, type View } from "./catalog.ts";
import { attempt } from "./failure.ts";
import { Ledger } from "./ledger.ts";
import { DEFAULT_LIMITS, type Limits, MAX_CODE_LENGTH } from "./limits.ts";
import type { Caller, CallOptions, CodeModeOptions, ExecuteOptions } from "./options.ts";
import { report, type ToolResult } from "./report.ts";
import type { HostMessage, Job, Outcome } from "./sandbox/protocol.ts";
import { Supervisor, type Task } from "./sandbox/supervisor.ts";
import { compileScript, ScriptError } from "./script/compile.ts";
import { createServer } from "./tools.ts";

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
    const info = this.#options.serverInfo ?? { name: "codemode", version: "1.0.0" };
    const server = () =>
      createServer(info, this.#catalog.viewFor(caller), this.#limits, {
        search: (code, options) => outliveClient(this.search(code, caller, options)),
        execute: (code, options) => outliveClient(this.execute(code, caller, options)),
      });
    return createMcpHandler(server).fetch(request);
  }

  /** The `search` tool, for use without MCP. */
  async search(code: string, caller: C, { signal }: CallOptions = {}): Promise<ToolResult> {
    const view = this.#catalog.viewFor(caller);
    const outcome = await this.#run(code, () => this.#catalog.searchGlobals(view, caller, code), {
      host: async () => ({ value: null }),
      readArchive: (digest) => this.#catalog.readArchive(view, digest),
      signal,
    });
    return report(code, outcome);
  }

  /** The `execute` tool, for use without MCP. */
  async execute(
    code: string,
    caller: C,
    { dryRun = false, given = {}, signal }: ExecuteOptions = {},
  ): Promise<ToolResult> {
    const startedAt = Date.now();
    const view = this.#catalog.viewFor(caller);
    const ledger = new Ledger(this.#limits, dryRun);
    const globals = () => this.#catalog.executeGlobals(view, caller, code, given);
    const outcome = await this.#run(code, globals, {
      host: (message) => attempt(() => serve(message, view, caller, ledger)),
      readArchive: () => Promise.reject(new Error("execute has no documents")),
      signal,
    }).finally(() => ledger.close());

    const execution = {
      code: code.slice(0, MAX_CODE_LENGTH),
      dryRun,
      startedAt,
      durationMs: Date.now() - startedAt,
      requests: ledger.records,
      error: outcome.error?.message ?? null,
    };
    try {
      await this.#options.onExecute?.(execution, caller);
    } catch (error) {
      // The writes have happened. An error now would only make the agent repeat them.
      log("error", "codemode.on_execute_failed", { error: errorMessage(error) });
    }
    return report(code, outcome, ledger);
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
      const line = error instanceof ScriptError ? error.line : undefined;
      return { error: { message: errorMessage(error), line } };
    }
  }
}

/** A client that hangs up would otherwise end the call at any point, before `onExecute` hears of it. */
function outliveClient<T>(call: Promise<T>): Promise<T> {
  waitUntil(call);
  return call;
}

function serve<C extends Caller>(message: HostMessage, view: View<C>, caller: C, ledger: Ledger) {
  if (message.type === "start") return ledger.startClock();
  const answer =
    message.type === "request"
      ? view.apis
          .get(message.api)
          ?.request(message.request, caller, ledger, [...view.apis.values()])
      : view.servers.get(message.server)?.call(message.tool, message.args, caller, ledger);
  return answer ?? Promise.reject(new Error("There is no such API or server"));
}
