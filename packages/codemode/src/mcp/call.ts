import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { asObject } from "@selvedge/openapi-index";
import { giveVerdict } from "../approval/approvals.ts";
import type { ExecuteCall, Executed } from "../execution.ts";
import type { Caller } from "../options.ts";
import type { ToolResult } from "../report.ts";
import { sleep } from "../timing.ts";
import { questionAbout, verdictOf } from "./question.ts";
import { ReplyStream } from "./reply-stream.ts";
import { canElicit, type Signals } from "./signals.ts";

const PROGRESS_MS = 2000;
const POLL_MS = 500;
/** How long an older client's user has to answer. After it, the requests wait in the storage. */
const ANSWER_MS = 5 * 60_000;

type Execute = (call: ExecuteCall) => Promise<Executed>;

/** One `execute` over MCP: it watches for the client's leaving, and asks its user for approvals. */
export class Call {
  readonly #abort = new AbortController();
  readonly stream = new ReplyStream(() => this.#cancel());
  /** The `WWW-Authenticate` value with which the client can get what the script lacked. */
  challenge: string | undefined;
  readonly #caller: Caller;
  readonly #signals: Signals;
  readonly #mayElicit: boolean;

  constructor(caller: Caller, signals: Signals, mayElicit: boolean) {
    this.#caller = caller;
    this.#signals = signals;
    this.#mayElicit = mayElicit;
  }

  async run(
    { mcpReq }: ServerContext,
    execute: Execute,
  ): Promise<ToolResult | InputRequiredResult> {
    const { signal } = this.#abort;
    mcpReq.signal.addEventListener("abort", () => this.#cancel());
    const look = async () => (await this.#signals.isCancelled(mcpReq.id)) && this.#cancel();
    const watch = setInterval(() => look().catch(() => {}), POLL_MS);
    const beforeWrite = async () => {
      await this.stream.probe();
      await look();
      signal.throwIfAborted();
    };
    try {
      const asked = mcpReq.requestState<string>();
      if (asked) await this.#decide(asked.split(" "), mcpReq.inputResponses?.approval);
      const capabilities = asObject(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY];
      const wasDismissed = asked !== undefined && !verdictOf(mcpReq.inputResponses?.approval);
      for (let mustResume = asked !== undefined; ; mustResume = true) {
        const { result, held, missingScopes } = await execute({ signal, beforeWrite, mustResume });
        const question = this.#mayElicit && held.length > 0 && !wasDismissed && questionAbout(held);
        const ids = held.map(({ id }) => id);
        if (question && canElicit(capabilities)) {
          const inputRequests = { approval: inputRequired.elicit(question) };
          return inputRequired({ inputRequests, requestState: ids.join(" ") });
        }
        const answer = question && this.#signals.canElicit && (await this.#ask(question));
        if (!(await this.#decide(ids, answer))) return this.#withChallenge(result, missingScopes);
      }
    } finally {
      clearInterval(watch);
    }
  }

  #cancel(): void {
    this.#abort.abort(new Error("the client cancelled the call"));
  }

  /** Asks a client from before revision 2026-07-28, which answers in a request of its own. */
  async #ask(params: object): Promise<unknown> {
    const id = crypto.randomUUID();
    await this.stream.send({ id, method: "elicitation/create", params });
    for (const end = Date.now() + ANSWER_MS; Date.now() < end && !this.#abort.signal.aborted; ) {
      await sleep(POLL_MS);
      const answer = await this.#signals.answerTo(id);
      if (answer) return answer;
    }
    return undefined;
  }

  /** Whether the answer decided the requests. */
  async #decide(ids: string[], answer: unknown): Promise<boolean> {
    const { storage } = this.#caller;
    const verdict = verdictOf(answer);
    if (!this.#mayElicit || !storage || !verdict) return false;
    for (const id of ids) await giveVerdict(storage, id, verdict);
    return true;
  }

  /** The result has the challenge too, for when the status has already gone out. */
  #withChallenge(result: ToolResult, missingScopes: string[]): ToolResult {
    if (missingScopes.length > 0)
      this.challenge = this.#caller.challenge?.(missingScopes.join(" "));
    return this.challenge
      ? { ...result, _meta: { "mcp/www_authenticate": [this.challenge] } }
      : result;
  }
}

/** Tells a client that asked for progress how long `work` has run, which keeps it from giving up. */
export async function withProgress<T>({ mcpReq }: ServerContext, work: Promise<T>): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return work;
  let progress = 0;
  const timer = setInterval(() => {
    progress += PROGRESS_MS / 1000;
    const params = { progressToken, progress, message: `Running for ${progress} s` };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
  return work.finally(() => clearInterval(timer));
}
