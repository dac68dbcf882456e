import { clip } from "@selvedge/openapi-index";
import type { HeldRequest } from "./approval/approvals.ts";
import type { Gate } from "./gate.ts";
import type { RequestRecord } from "./options.ts";
import type { Outcome } from "./sandbox/protocol.ts";

export interface ToolResult {
  /** First the returned value as JSON, or the error. Then logs, notices and images. */
  content: ({ type: "text"; text: string } | { type: "image"; mimeType: string; data: string })[];
  isError?: true;
  [field: string]: unknown;
}

const MAX_QUOTED_LINE_LENGTH = 200;
const MIN_SHARED_LINE = 10;
const MAX_LISTED_HELD = 10;

/** What the agent reads. */
export function report(code: string, outcome: Outcome, gate?: Gate): ToolResult {
  const { json, error, logs, notices = [], images = [] } = outcome;
  const records = gate?.ledger.records ?? [];
  const blocks = [
    error ? describeError(code, error) + (gate ? `\n${writesMade(gate)}` : "") : json,
    logs && `Console:\n${logs}`,
    gate?.options.dryRun && describePlan(gate),
    !error && unansweredWrites(records),
    ...(gate?.ledger.notices ?? []),
    ...notices,
  ];
  const content = [
    ...blocks.flatMap((text) => (text ? [{ type: "text" as const, text }] : [])),
    ...images.map((image) => ({ type: "image" as const, ...image })),
  ];
  return error ? { content, isError: true } : { content };
}

function describeError(code: string, { message, lines = [] }: NonNullable<Outcome["error"]>) {
  const sources = code.split(/\r\n?|[\n\u2028\u2029]/);
  const places = lines
    .filter((line) => sources[line - 1])
    .map((line, at) => {
      const source = clip(sources[line - 1]?.trim() ?? "", MAX_QUOTED_LINE_LENGTH);
      return `${at === 0 ? "At" : "From"} line ${line}: ${source}`;
    });
  return [message, ...places].join("\n");
}

/** `place` is where the owner can approve. */
export function describePause(held: HeldRequest[], place: string | undefined): string {
  const listed = held
    .slice(0, MAX_LISTED_HELD)
    .map(
      ({ method, url, target }) => `- ${method} ${clip(url, MAX_QUOTED_LINE_LENGTH)} (${target})`,
    );
  const more = held.length - listed.length;
  return [
    "Paused for the owner's approval. Not sent:",
    ...listed,
    ...(more > 0 ? [`- and ${more} more`] : []),
    `You cannot approve. Ask the owner to${place ? `, at ${place}` : ""}, and then call execute with the very same code: it goes on from here, and repeats no write. Changed code starts afresh. Requests made together, with Promise.all, are asked about together.`,
  ].join("\n");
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

/** Those of the calls from which this one went on are included. */
export function sentWrites({ ledger, options }: Gate): RequestRecord[] {
  const own = ledger.records.filter(
    ({ write, outcome }) => write && ["answered", "unanswered", "replayed"].includes(outcome),
  );
  return [...own, ...(options.journal?.writesAhead ?? [])];
}

function writesMade(gate: Gate): string {
  const sent = sentWrites(gate);
  return sent.length > 0 ? `Writes already sent:${listRequests(sent)}` : "No writes were sent.";
}

function unansweredWrites(records: RequestRecord[]): string | undefined {
  const open = records.filter(({ write, outcome }) => write && outcome === "unanswered");
  if (open.length === 0) return undefined;
  return `These writes failed or were not awaited:${listRequests(open)}`;
}

function describePlan({ planned }: Gate): string {
  if (planned.length === 0) return "Dry run: the script would make no writes.";
  const lines = planned.map(({ target, method, path, preview }) =>
    `- ${method} ${path} (${target}) ${preview === "{}" ? "" : preview}`.trimEnd(),
  );
  return `Dry run: these writes were not sent, and each gave the script an empty result.\n${lines.join("\n")}`;
}
