import { rulebook } from "@selvedge/contract/firewall";
import { listStates } from "@selvedge/contract/lists";
import { allows } from "@selvedge/contract/scopes";
import { newId } from "@selvedge/platform/id";
import { description, Refusal, type Rulebook, rulesUsing } from "@selvedge/rules";
import {
  type ListState,
  listKindSchema,
  MAX_LISTS,
  type NamedList,
  NO_ITEMS,
} from "@selvedge/rules/lists";
import { z } from "zod";
import type { Env } from "../env.ts";
import { type Feature, operation, Tagged } from "../http/index.ts";
import { write } from "../rulesets/store.ts";
import { readDocument } from "../zone/client.ts";
import {
  authorize,
  byListId,
  findList,
  LIST,
  LISTS,
  listOf,
  listScopes,
  listsOf,
  scopeOf,
  tagOf,
  unwrap,
} from "./client.ts";
import { itemOperations } from "./items.ts";

const listSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: listKindSchema,
  description: z.string(),
  num_items: z.int(),
  num_referencing_filters: z.int(),
  created_on: z.string(),
  modified_on: z.string(),
});

function describe(book: Rulebook, list: NamedList, { count, modifiedAt }: ListState = NO_ITEMS) {
  return {
    ...list,
    modified_on: new Date(Math.max(Date.parse(list.modified_on), modifiedAt)).toISOString(),
    num_items: count,
    num_referencing_filters: rulesUsing(book, list.name).length,
  };
}

async function tagged(env: Env, book: Rulebook, id: string) {
  const list = findList(book, id);
  const state = (await readDocument(env, listStates))[id];
  return new Tagged(describe(book, list, state), tagOf(list, state));
}

const listOperations = [
  operation({
    id: "lists-list",
    method: "GET",
    path: LISTS,
    summary: "List the IP, ASN, hostname and bulk redirect lists that rules can use",
    scope: listScopes("read"),
    result: z.array(listSchema),
    async handle({ env, principal }) {
      const [book, states] = await Promise.all([
        readDocument(env, rulebook),
        readDocument(env, listStates),
      ]);
      return book.lists
        .filter(({ kind }) => allows(principal.scopes, scopeOf(kind, "read")))
        .map((list) => describe(book, list, states[list.id]));
    },
  }),
  operation({
    id: "lists-create",
    method: "POST",
    path: LISTS,
    summary: "Create an IP, ASN or hostname list, for a blocklist or allowlist, or a redirect list",
    description:
      "A rule uses it as `ip.src in $name`. A rule in the phase http_request_redirect turns on a list of redirects.",
    scope: listScopes("write"),
    body: z.strictObject({
      name: z.string().regex(/^[a-z\d_]{1,50}$/, "Use 1 to 50 of a-z, 0-9 and _"),
      kind: listKindSchema,
      description: description.default(""),
    }),
    result: listSchema,
    async handle({ env, principal, body }) {
      authorize(principal, body.kind, "write");
      const now = new Date().toISOString();
      const list = { id: newId(), ...body, created_on: now, modified_on: now };
      const written = await write({ env }, rulebook, (book) => {
        if (book.lists.some(({ name }) => name === list.name)) {
          throw new Refusal("conflict", `A list is named ${list.name} already`, ["name"]);
        }
        if (book.lists.length >= MAX_LISTS) {
          throw new Refusal("invalid", `There can be at most ${MAX_LISTS} lists`);
        }
        return { ...book, lists: [...book.lists, list] };
      });
      return tagged(env, written, list.id);
    },
  }),
  operation({
    id: "lists-get",
    method: "GET",
    path: LIST,
    summary: "Get a list",
    scope: listScopes("read"),
    params: byListId,
    result: listSchema,
    async handle(call) {
      const { book, list } = await listOf(call, "read");
      return tagged(call.env, book, list.id);
    },
  }),
  operation({
    id: "lists-update",
    method: "PUT",
    path: LIST,
    summary: "Change a list's description",
    scope: listScopes("write"),
    params: byListId,
    body: z.strictObject({ description: description.default("") }),
    result: listSchema,
    async handle(call) {
      const { target } = await listOf(call, "write");
      unwrap(await listsOf(call.env).describe(target, call.body.description));
      return tagged(call.env, await readDocument(call.env, rulebook), target.id);
    },
  }),
  operation({
    id: "lists-delete",
    method: "DELETE",
    path: LIST,
    summary: "Delete a list that no rule uses",
    scope: listScopes("write"),
    params: byListId,
    result: z.object({ id: z.string() }),
    async handle(call) {
      const { target } = await listOf(call, "write");
      unwrap(await listsOf(call.env).drop(target));
      return { id: target.id };
    },
  }),
];

export const lists: Feature = { name: "Lists", operations: [...listOperations, ...itemOperations] };
