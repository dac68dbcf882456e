import type { Storage } from "../options.ts";
import { DAY_MS } from "../timing.ts";

/** How long a request waits for the owner, and how long their answer then holds. */
const APPROVAL_MS = DAY_MS;

/** A request as it will be sent, but for what the host adds: the credential and fixed headers. */
export interface ExactRequest {
  target: string;
  /** An HTTP method, or `MCP`. */
  method: string;
  /** For an MCP server, the tool's name. */
  url: string;
  headers: Record<string, string>;
  /** Bytes that are not text are given by their count and SHA-256. */
  body: string | null;
}

export interface HeldRequest extends ExactRequest {
  /** A hash of the request. */
  id: string;
  askedAt: number;
}

export type Verdict = "approved" | "declined";

/** Spends the owner's answer to a request. If there is none yet, files it for them to see. */
export async function claimVerdict(
  storage: Storage,
  held: HeldRequest,
): Promise<Verdict | undefined> {
  const verdict = await storage.swap("verdict", held.id, null, 0);
  if (verdict) return verdict as Verdict;
  await storage.swap("approval", held.id, JSON.stringify(held), APPROVAL_MS);
  return undefined;
}

/**
 * Gives the owner's answer, which covers the request once. False if no such request is waiting.
 * Those that are lie in the storage's `approval` space, as the JSON of a `HeldRequest`.
 */
export async function giveVerdict(storage: Pick<Storage, "swap">, id: string, verdict: Verdict) {
  if (!(await storage.swap("approval", id, null, 0))) return false;
  await storage.swap("verdict", id, verdict, APPROVAL_MS);
  return true;
}

/** A request as its approver reads it. Characters that could hide or reorder text are spelt out. */
export function showRequest({ method, url, headers, body }: ExactRequest): string {
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const text = [`${method} ${url}`, ...fields, ...(body ? ["", body] : [])].join("\n");
  return text.replace(/[^\P{C}\n\t]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}
