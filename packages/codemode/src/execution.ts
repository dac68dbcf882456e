import { errorMessage, log } from "@selvedge/platform/log";
import { sha256 } from "@selvedge/platform/sha256";
import { paginate } from "./api/paginate.ts";
import type { HeldRequest } from "./approval/approvals.ts";
import { Journal } from "./approval/journal.ts";
import type { View } from "./catalog.ts";
import { attempt } from "./failure.ts";
import { Gate } from "./gate.ts";
import { Ledger } from "./ledger.ts";
import { type Limits, MAX_CODE_LENGTH } from "./limits.ts";
import type { Caller, CodeModeOptions, ExecuteOptions, Execution } from "./options.ts";
import { describePause, report, sentWrites, type ToolResult } from "./report.ts";
import type { Host, HostMessage, Outcome, Tape } from "./sandbox/protocol.ts";
import { Store } from "./store.ts";

/** What a transport adds to a call. */
export interface ExecuteCall extends ExecuteOptions {
  /** Throws if the client has gone. */
  beforeWrite?(): Promise<void>;
  /** The client has answered a question, so the script must have been paused. */
  mustResume?: boolean;
}

export interface Executed {
  result: ToolResult;
  /** The requests for which the script is paused. */
  held: HeldRequest[];
  /** Scopes with which the script could be run again, as it failed before any write. */
  missingScopes: string[];
}

export interface Setting<C extends Caller> {
  view: View<C>;
  limits: Limits;
  options: CodeModeOptions<C>;
  /** Runs the script in a sandbox. */
  run(host: Host, tape: Tape | undefined): Promise<Outcome>;
}

/** One call of `execute`, from its audit entry to its report. */
export async function execute<C extends Caller>(
  code: string,
  caller: C,
  call: ExecuteCall,
  setting: Setting<C>,
): Promise<Executed> {
  const { dryRun = false, beforeWrite } = call;
  const { view, limits, options } = setting;
  const ledger = new Ledger(limits);
  const execution: Execution = {
    code: code.slice(0, MAX_CODE_LENGTH),
    dryRun,
    startedAt: Date.now(),
    durationMs: 0,
    requests: ledger.records,
    error: null,
  };
  const opened = await attempt(async () => {
    await options.beforeExecute?.(execution, caller);
    return dryRun ? undefined : openJournal(code, caller, view, call.mustResume);
  });
  const journal = "value" in opened ? opened.value : undefined;
  const gate = new Gate(caller, ledger, { dryRun, journal, beforeWrite });
  const store = new Store(caller.storage, dryRun);

  const host: Host = (message) => attempt(() => serve(message, view, gate, store));
  const outcome: Outcome =
    "error" in opened
      ? { error: { message: `The script was not run: ${opened.error.message}` } }
      : await setting.run(host, journal?.tape).finally(() => ledger.close());

  if (gate.held.length > 0) {
    outcome.error = { message: describePause(gate.held, options.approveAt?.(caller)) };
  }
  if (journal) await closeJournal(journal, gate, outcome, call.signal?.aborted === true);
  const readOn = outcome.whole && (await store.keepResult(outcome.whole));
  if (readOn) outcome.notices?.push(readOn);
  execution.durationMs = Date.now() - execution.startedAt;
  execution.error = outcome.error?.message ?? null;
  try {
    await options.onExecute?.(execution, caller);
  } catch (error) {
    // The writes have happened. An error now would only make the agent repeat them.
    log("error", "codemode.on_execute_failed", { error: errorMessage(error) });
  }
  const canRunAgain = outcome.error && sentWrites(gate).length === 0 && gate.held.length === 0;
  const missingScopes = canRunAgain ? [...gate.missingScopes] : [];
  return { result: report(code, outcome, gate), held: gate.held, missingScopes };
}

/** None where nothing can pause: it would cost a copy of every reply. */
async function openJournal<C extends Caller>(
  code: string,
  caller: C,
  view: View<C>,
  mustResume = false,
) {
  const journal = caller.storage && (await Journal.open(caller.storage, code));
  if (journal?.isResumed) return journal;
  if (mustResume) throw new Error("it is no longer paused. Another call has gone on with it");
  const upstreams = [...view.apis.values(), ...view.servers.values()];
  return upstreams.some(({ options }) => options.approve?.length) ? journal : undefined;
}

/** Keeps the journal for as long as the same code is likely to be sent again. */
async function closeJournal(journal: Journal, gate: Gate, outcome: Outcome, isCancelled: boolean) {
  const isUnfinished = isCancelled || (outcome.error && journal.writesAhead.length > 0);
  const replayed = gate.ledger.records.filter((record) => record.outcome === "replayed").length;
  if (replayed > 0) {
    gate.ledger.notice(
      `The script went on from its pause. ${replayed} of its requests were not sent again, and gave the replies that they had then.`,
    );
  }
  try {
    journal.tape = outcome.tape ?? journal.tape;
    if (gate.held.length > 0 || (journal.isResumed && isUnfinished)) await journal.save();
    else await journal.discard();
  } catch (error) {
    log("error", "codemode.journal_failed", { error: errorMessage(error) });
    if (gate.held.splice(0).length === 0) return;
    outcome.error = {
      message: `The script needs an approval, and could not be paused: ${errorMessage(error)}. Running it again would repeat its writes.`,
    };
  }
}

async function serve<C extends Caller>(
  message: HostMessage,
  view: View<C>,
  gate: Gate<C>,
  store: Store,
) {
  if (message.type === "start") return gate.ledger.startClock();
  if (message.type === "store") {
    const { journal } = gate.options;
    if (!journal) return store.serve(message);
    const key = await sha256(JSON.stringify([String(message.key), typeof message.json]));
    const earlier = journal.replay(key);
    return earlier ? earlier.reply() : journal.record(key, () => store.serve(message));
  }
  if (message.type === "call") {
    const server = view.servers.get(message.server);
    if (!server) throw new Error("There is no such server");
    return server.call(message.tool, message.args, gate);
  }
  const api = view.apis.get(message.api);
  if (!api) throw new Error("There is no such API");
  const send = (request: unknown) => api.request(request, gate, [...view.apis.values()]);
  if (message.type === "request") return send(message.request);
  const { max = Infinity } = message;
  if (typeof max !== "number") throw new Error("paginate takes a request, and a number of items");
  return paginate(message.request, max, await api.load(), send, (text) => gate.ledger.notice(text));
}
