import { clip } from "@selvedge/openapi-index";
import type { Ledger } from "./ledger.ts";
import type { RequestRecord } from "./options.ts";
import type { Outcome } from "./sandbox/protocol.ts";

export interface ToolResult {
  /** First the returned value as JSON, or the error. Then logs and notices. */
  content: { type: "text"; text: string }[];
  isError?: true;
  [field: string]: unknown;
}

const MAX_QUOTED_LINE_LENGTH = 200;
const MIN_SHARED_LINE = 10;

/** What the agent reads. */
export function report(code: string, outcome: Outcome, ledger?: Ledger): ToolResult {
  const { json, error, logs, notices = [] } = outcome;
  const records = ledger?.records ?? [];
  const blocks = [
    error ? describeError(code, error) + (ledger ? `\n${writesMade(records)}` : "") : json,
    logs && `Console:\n${logs}`,
    ledger?.dryRun && describePlan(ledger),
    !error && unansweredWrites(records),
    ...notices,
  ];
  const content = blocks.flatMap((text) => (text ? [{ type: "text" as const, text }] : []));
  return error ? { content, isError: true } : { content };
}

function describeError(code: string, { message, line }: NonNullable<Outcome["error"]>): string {
  const source = line === undefined ? undefined : code.split("\n")[line - 1];
  if (source === undefined) return message;
  return `${message}\nAt line ${line}: ${clip(source.trim(), MAX_QUOTED_LINE_LENGTH)}`;
}

/**
 * Complete, within the request budget: an agent must know every write before it tries again.
 * A long run of requests that differ only in their last segment shares a line.
 */
function listRequests(records: RequestRecord[]): string {
  const runs: { head: string; names: string[]; tail: string }[] = [];
  for (const { target, method, path, status } of records) {
    const cut = path.lastIndexOf("/") + 1;
    const head = `${method} ${path.slice(0, cut)}`;
    const tail = `(${target}): ${status ?? "no answer, so it may have taken effect"}`;
    const last = runs.at(-1);
    if (last?.head === head && last.tail === tail) last.names.push(path.slice(cut));
    else runs.push({ head, names: [path.slice(cut)], tail });
  }
  return runs
    .flatMap(({ head, names, tail }) => {
      const ends = names.length < MIN_SHARED_LINE ? names : [`{${names.join(", ")}}`];
      return ends.map((end) => `\n- ${head}${end} ${tail}`);
    })
    .join("");
}

function writesMade(records: RequestRecord[]): string {
  const sent = records.filter(({ write, outcome }) => write && outcome.endsWith("answered"));
  return sent.length > 0 ? `Writes already sent:${listRequests(sent)}` : "No writes were sent.";
}

function unansweredWrites(records: RequestRecord[]): string | undefined {
  const open = records.filter(({ write, outcome }) => write && outcome === "unanswered");
  if (open.length === 0) return undefined;
  return `These writes failed or were not awaited:${listRequests(open)}`;
}

function describePlan({ planned }: Ledger): string {
  if (planned.length === 0) return "Dry run: the script would make no writes.";
  const lines = planned.map(({ target, method, path, preview }) =>
    `- ${method} ${path} (${target}) ${preview === "{}" ? "" : preview}`.trimEnd(),
  );
  return `Dry run: these writes were not sent, and each gave the script an empty result.\n${lines.join("\n")}`;
}
