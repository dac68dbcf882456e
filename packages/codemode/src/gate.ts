import { sha256 } from "@selvedge/platform/sha256";
import { claimVerdict, type ExactRequest, type HeldRequest } from "./approval/approvals.ts";
import type { Journal } from "./approval/journal.ts";
import { type Signature, signatureFor } from "./credential.ts";
import { ResponseError } from "./failure.ts";
import { jsonBytes } from "./json.ts";
import type { Intent, Ledger } from "./ledger.ts";
import { MAX_KEPT_BYTES } from "./limits.ts";
import type { Caller, RequestRecord, UpstreamOptions } from "./options.ts";
import { type Action, decide } from "./policy.ts";
import { serialise } from "./serialise.ts";

/** A dry run shows its first writes at length, and the start of each other one. */
const FULL_PREVIEWS = 5;
const PREVIEW_LENGTH = { full: 4000, short: 200 };

/** A request or tool call that is ready to go. */
export interface Outgoing<T> {
  action: Action & Intent;
  options: UpstreamOptions;
  /** What a dry run shows of it, and what the script then gets. */
  plan(): Promise<{ shown: object; result: T }>;
  exact(): Promise<ExactRequest>;
  /** Throws if it cannot go with what the host adds. */
  check?(signature: Signature): void;
  /** Marks `record` as answered, once it is. */
  send(signature: Signature, record: RequestRecord): Promise<T>;
}

export interface GateOptions {
  dryRun?: boolean;
  /** Present if the script can pause for approval. */
  journal?: Journal | undefined;
  /** Awaited before each write. It throws if the client has gone. */
  beforeWrite?: (() => Promise<void>) | undefined;
}

/** The one way out for a script: it carries out what `decide` says of each request. */
export class Gate<C extends Caller = Caller> {
  readonly caller: C;
  readonly ledger: Ledger;
  readonly options: GateOptions;
  /** The writes that a dry run kept back, each with what it would have sent. */
  readonly planned: (RequestRecord & { preview: string })[] = [];
  readonly held: HeldRequest[] = [];
  readonly missingScopes = new Set<string>();
  readonly #signatures = new Map<UpstreamOptions, Promise<Signature>>();

  constructor(caller: C, ledger: Ledger, options: GateOptions = {}) {
    this.caller = caller;
    this.ledger = ledger;
    this.options = options;
  }

  /** The credential for an upstream, which is looked up once for each script. */
  signatureFor(options: UpstreamOptions): Promise<Signature> {
    const signature = this.#signatures.get(options) ?? signatureFor(this.caller, options);
    this.#signatures.set(options, signature);
    return signature;
  }

  async pass<T>(outgoing: Outgoing<T>): Promise<T> {
    const { action, options } = outgoing;
    const { target, method, path, write } = action;
    const { dryRun, journal, beforeWrite } = this.options;
    const record = this.ledger.enter({ target, method, path, write });
    const decision = decide(action, options, this.caller, dryRun);
    if (decision.verdict === "deny") {
      if (decision.missingScope) this.missingScopes.add(decision.missingScope);
      throw refusal(record, decision.reason);
    }
    if (decision.verdict === "plan") return this.#plan(outgoing, record, decision.wouldAsk);

    const exact = journal && (await outgoing.exact());
    const id = exact ? await sha256(JSON.stringify(exact)) : "";
    const earlier = journal?.replay(id);
    if (earlier) {
      Object.assign(record, { outcome: "replayed", status: earlier.status });
      return earlier.reply() as T;
    }

    const signature = await this.signatureFor(options);
    outgoing.check?.(signature);
    if (write) await journal?.checkCaughtUp();
    if (write) await beforeWrite?.();
    if (decision.verdict === "ask") {
      await this.#spendApproval(exact && { ...exact, id, askedAt: Date.now() }, record);
    }
    this.ledger.signal.throwIfAborted();
    record.outcome = "unanswered";
    const send = () => outgoing.send(signature, record);
    return journal ? journal.record(id, send, write ? record : undefined) : send();
  }

  async #plan<T>(outgoing: Outgoing<T>, record: RequestRecord, wouldAsk: boolean): Promise<T> {
    const { shown, result } = await outgoing.plan();
    const room = this.planned.length < FULL_PREVIEWS ? PREVIEW_LENGTH.full : PREVIEW_LENGTH.short;
    const { json } = serialise({ needs_approval: wouldAsk || undefined, ...shown }, room);
    record.outcome = "planned";
    this.planned.push({ ...record, preview: json });
    return result;
  }

  async #spendApproval(request: HeldRequest | undefined, record: RequestRecord): Promise<void> {
    const { storage } = this.caller;
    if (!request || !storage) throw refusal(record, "it needs approval, which cannot be asked for");
    if (jsonBytes(request) > MAX_KEPT_BYTES) {
      throw refusal(record, `it needs approval, and is over the ${MAX_KEPT_BYTES} bytes to show`);
    }
    const verdict = await claimVerdict(storage, request);
    if (verdict === "approved") return;
    if (verdict === "declined") throw refusal(record, "the owner declined it");
    record.outcome = "held";
    this.held.push(request);
    throw new ResponseError("The request waits for approval", { held: true });
  }
}

const refusal = ({ method, path }: RequestRecord, reason: string) =>
  new ResponseError(`${method} ${path} was refused: ${reason}`, { status: 403 });
