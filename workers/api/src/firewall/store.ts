import type { ZoneDocument } from "@selvedge/contract/documents";
import { rulebook } from "@selvedge/contract/firewall";
import {
  entryPoint,
  type Phase,
  phaseSchema,
  Refusal,
  type Rulebook,
  type Ruleset,
  withRuleset,
} from "@selvedge/rules";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ApiError, codeOf, ZONE } from "../http/index.ts";
import { readDocument, updateDocument } from "../zone/client.ts";

const STATUSES = { invalid: 400, not_found: 404, conflict: 409 } as const;

export const RULESET = `${ZONE}/rulesets/{ruleset_id}`;
export const ENTRY_POINT = `${ZONE}/rulesets/phases/{ruleset_phase}/entrypoint`;

export const byId = z.object({ ruleset_id: z.string() });
export const byPhase = z.object({ ruleset_phase: phaseSchema });
export const dryRunQuery = z.object({
  dry_run: z.stringbool().optional().describe("true checks the change and does not make it"),
});

/** A ruleset is addressed by its ID, or as the entry point of a phase. */
export type Address = { ruleset_id: string } | { ruleset_phase: Phase };

export interface Write {
  env: Env;
  query?: { dry_run?: boolean };
}

export function findRuleset(book: Rulebook, address: Address): Ruleset {
  if ("ruleset_phase" in address) {
    const phase = address.ruleset_phase;
    return entryPoint(book, phase) ?? notFound(`${phase} has no entry point. PUT creates one`);
  }
  const id = address.ruleset_id;
  return book.rulesets.find((each) => each.id === id) ?? notFound(`No ruleset has the ID "${id}"`);
}

export function notFound(message: string): never {
  throw new ApiError(404, message);
}

export function noContent(): Response {
  return new Response(null, { status: 204 });
}

/** Changes a document, or on a dry run only sees whether it could. */
export async function write<T>(
  { env, query }: Write,
  document: ZoneDocument<T>,
  change: (current: T) => T | Promise<T>,
): Promise<T> {
  try {
    if (query?.dry_run) return await change(await readDocument(env, document));
    return await updateDocument(env, document, change);
  } catch (error) {
    throw error instanceof Refusal ? toApiError(error) : error;
  }
}

/** Stores the version that `next` makes, and answers with it; a dry run answers with null. */
export async function writeRuleset(
  call: Write,
  next: (book: Rulebook, now: string) => Ruleset,
): Promise<Ruleset | null> {
  let written: Ruleset | null = null;
  await write(call, rulebook, (book) => {
    written = next(book, new Date().toISOString());
    return withRuleset(book, written);
  });
  return call.query?.dry_run ? null : written;
}

function toApiError({ kind, path, message }: Refusal): ApiError {
  const status = STATUSES[kind];
  if (path.length === 0) return new ApiError(status, message);
  const problem = {
    code: codeOf(status),
    message: `${z.core.toDotPath(["body", ...path])}: ${message}`,
    source: { pointer: path.map((key) => `/${String(key)}`).join("") },
  };
  return new ApiError(status, message, { problems: [problem] });
}
