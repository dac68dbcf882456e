import type { ZoneDocument } from "@selvedge/contract/documents";
import { rulebook } from "@selvedge/contract/firewall";
import { type Access, allows } from "@selvedge/contract/scopes";
import { newId } from "@selvedge/platform/id";
import {
  emptyRuleset,
  entryPoint,
  isPhase,
  PHASES,
  type Phase,
  phaseNamed,
  phaseSchema,
  Refusal,
  type Rulebook,
  type Ruleset,
  rulesetSchema,
  type Site,
  withRuleset,
} from "@selvedge/rules";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ApiError, type Call, codeOf, requireMatch, Tagged, ZONE } from "../http/index.ts";
import { readDocument, updateDocument } from "../zone/client.ts";
import { checkForLoops, siteOf } from "./zone-rules.ts";

const STATUSES = { invalid: 400, not_found: 404, conflict: 409 } as const;

export const RULESET = `${ZONE}/rulesets/{ruleset_id}`;
export const ENTRY_POINT = `${ZONE}/rulesets/phases/{ruleset_phase}/entrypoint`;

export const byId = z.object({ ruleset_id: z.string() });
export const byPhase = z.object({ ruleset_phase: phaseSchema });
export const dryRunQuery = z.object({
  dry_run: z.stringbool().optional().describe("true checks the change and does not make it"),
});

/** The scopes of all phases. Any admits a caller, who then needs that of the ruleset's phase. */
export function phaseScopes(access: Access) {
  return [...new Set(PHASES.map(({ area }) => `${area}:${access}` as const))];
}

export const writesRuleset = {
  scope: phaseScopes("write"),
  query: dryRunQuery,
  result: rulesetSchema.nullable(),
};

/** A ruleset is addressed by its ID, or as the entry point of a phase. */
export type Address = { ruleset_id: string } | { ruleset_phase: Phase };

export type Caller = Pick<
  Call<unknown, unknown, unknown>,
  "env" | "config" | "request" | "principal"
>;

export interface Write {
  env: Env;
  query?: { dry_run?: boolean };
}

export function mayAccess({ principal }: Caller, phase: Phase, access: Access): boolean {
  return isPhase(phase) && allows(principal.scopes, `${phaseNamed(phase).area}:${access}`);
}

export function authorize(caller: Caller, phase: Phase, access: Access): void {
  if (mayAccess(caller, phase, access)) return;
  throw new ApiError(403, `${phase} needs the scope ${phaseNamed(phase).area}:${access}`);
}

function findRuleset(book: Rulebook, address: Address, caller: Caller, access: Access) {
  if ("ruleset_phase" in address) {
    authorize(caller, address.ruleset_phase, access);
    return entryPoint(book, address.ruleset_phase);
  }
  const id = address.ruleset_id;
  const ruleset = book.rulesets.find((each) => each.id === id && isPhase(each.phase));
  if (ruleset) authorize(caller, ruleset.phase, access);
  return ruleset;
}

function missing(address: Address): never {
  return notFound(
    "ruleset_phase" in address
      ? `${address.ruleset_phase} has no entry point. PUT creates one`
      : `No ruleset has the ID "${address.ruleset_id}"`,
  );
}

export function readableRuleset(book: Rulebook, address: Address, caller: Caller): Ruleset {
  return findRuleset(book, address, caller, "read") ?? missing(address);
}

/** The ruleset that a request may change. A phase whose entry point was deleted gets a new one. */
export function writableRuleset(book: Rulebook, address: Address, caller: Caller): Ruleset {
  const ruleset = findRuleset(book, address, caller, "write");
  requireMatch(caller.request, ruleset && tagOf(ruleset));
  if ("ruleset_phase" in address) return entryPointOrNew(book, address.ruleset_phase);
  return ruleset ?? missing(address);
}

export function entryPointOrNew(book: Rulebook, phase: Phase): Ruleset {
  return entryPoint(book, phase) ?? emptyRuleset(phase, newId(), new Date().toISOString());
}

function tagOf({ id, version }: Ruleset): string {
  return `${id}-${version}`;
}

export function tagged(ruleset: Ruleset): Tagged<Ruleset> {
  return new Tagged(ruleset, tagOf(ruleset));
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

/** A change to a ruleset: what there is, and when it is being changed. */
export interface Edit {
  book: Rulebook;
  site: Site;
  ruleset: Ruleset;
  now: string;
}

/** Stores the version that `next` makes, and answers with it; a dry run answers with null. */
export async function writeRuleset(
  call: Caller & Write,
  address: Address,
  next: (edit: Edit) => Ruleset,
): Promise<Tagged<Ruleset> | null> {
  let written: Ruleset | undefined;
  await write(call, rulebook, async (book) => {
    const ruleset = writableRuleset(book, address, call);
    written = next({ book, site: siteOf(call.config), ruleset, now: new Date().toISOString() });
    const changed = withRuleset(book, written);
    if (phaseNamed(written.phase).changesUrl) await checkForLoops(call.env, call.config, changed);
    return changed;
  });
  return written && !call.query?.dry_run ? tagged(written) : null;
}

export function toApiError({ kind, path, message }: Refusal): ApiError {
  const status = STATUSES[kind];
  if (path.length === 0) return new ApiError(status, message);
  const problem = {
    code: codeOf(status),
    message: `${z.core.toDotPath(["body", ...path])}: ${message}`,
    source: { pointer: path.map((key) => `/${String(key)}`).join("") },
  };
  return new ApiError(status, message, { problems: [problem] });
}
