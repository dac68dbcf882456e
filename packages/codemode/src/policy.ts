import type { Caller, UpstreamOptions } from "./options.ts";

/** Something that a script wants to do. */
export interface Action {
  /** `api.<name>` or `mcp.<name>`. */
  target: string;
  write: boolean;
  /** The scopes of which it needs one, if not the target's own. An empty list needs none. */
  scopes?: string[] | undefined;
  /** Whether one of the owner's patterns may mean this action. */
  matches?(pattern: string): boolean;
}

export type Decision =
  | { verdict: "allow" | "ask" }
  | { verdict: "plan"; wouldAsk: boolean }
  | { verdict: "deny"; reason: string; missingScope?: string };

/**
 * Decides every request, redirect and tool call, and what `search` shows.
 *
 *     decide({ target: "api.shop", write: true }, { readOnly: true }, caller).verdict // "deny"
 */
export function decide(
  action: Action,
  { readOnly, deny = [], approve = [] }: UpstreamOptions,
  caller: Caller,
  dryRun = false,
): Decision {
  const { target, write, scopes = [`${target}:${write ? "write" : "read"}`] } = action;
  const matches = (pattern: string) => action.matches?.(pattern) ?? false;
  const denial = deny.find(matches);
  if (denial) return { verdict: "deny", reason: `the owner denies "${denial}"` };
  if (write && readOnly) return { verdict: "deny", reason: `${target} is read-only` };
  if (scopes.length > 0 && caller.permits && !scopes.some((scope) => caller.permits?.(scope))) {
    const reason = `it needs the scope ${scopes.join(" or ")} (insufficient_scope)`;
    return { verdict: "deny", reason, missingScope: scopes.join(" ") };
  }
  const wouldAsk = approve.some(matches);
  if (dryRun && (write || wouldAsk)) return { verdict: "plan", wouldAsk };
  return { verdict: wouldAsk ? "ask" : "allow" };
}

export const isDenied = (...question: Parameters<typeof decide>): boolean =>
  decide(...question).verdict === "deny";

/** Whether `text` is `pattern` with any run of characters for each `*`. It never backtracks. */
export function matchesGlob(pattern: string, text: string): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined) return text === head;
  let at = head.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && at <= text.length - tail.length;
}
