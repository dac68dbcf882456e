import { nearHome } from "@selvedge/config";
import { rulebook } from "@selvedge/contract/firewall";
import { type Access, allows, type Principal } from "@selvedge/contract/scopes";
import type { Rulebook } from "@selvedge/rules";
import { type ListKind, type ListState, type NamedList, NO_ITEMS } from "@selvedge/rules/lists";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ACCOUNT, ApiError } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";

export const LISTS = `${ACCOUNT}/rules/lists`;
export const LIST = `${LISTS}/{list_id}`;
export const byListId = z.object({ list_id: z.string() });

export function listsOf(env: Env) {
  return env.LISTS.getByName("lists", nearHome(env));
}

/** An error that is thrown across RPC loses its class, so a refusal travels as a value. */
export type Outcome<T> = { value: T } | { refusal: Pick<ApiError, "status" | "message"> };

export function unwrap<T>(outcome: Outcome<T>): T {
  if ("refusal" in outcome) throw new ApiError(outcome.refusal.status, outcome.refusal.message);
  return outcome.value;
}

/** A list and its items share one ETag. */
export function tagOf({ modified_on }: NamedList, { modifiedAt }: ListState = NO_ITEMS): string {
  return `${Date.parse(modified_on)}-${modifiedAt}`;
}

export function findList(book: Rulebook, id: string): NamedList {
  const list = book.lists.find((each) => each.id === id);
  if (!list) throw new ApiError(404, `No list has the ID "${id}"`);
  return list;
}

/** Either admits a caller, who then needs that of the list's kind. */
export function listScopes(access: Access) {
  return [scopeOf("ip", access), scopeOf("redirect", access)];
}

export function scopeOf(kind: ListKind, access: Access) {
  return `${kind === "redirect" ? "rules.redirects" : "firewall"}:${access}` as const;
}

export function authorize({ scopes }: Principal, kind: ListKind, access: Access): void {
  const needed = scopeOf(kind, access);
  if (!allows(scopes, needed)) throw new ApiError(403, `This list needs the scope ${needed}`);
}

export interface ListCall {
  env: Env;
  request: Request;
  principal: Principal;
  params: { list_id: string };
}

/** The list that a call names, if its caller may have that access. */
export async function listOf({ env, request, principal, params }: ListCall, access: Access) {
  const book = await readDocument(env, rulebook);
  const list = findList(book, params.list_id);
  authorize(principal, list.kind, access);
  return { book, list, target: { id: list.id, headers: request.headers } };
}
