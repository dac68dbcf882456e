import { listContents, rulebook } from "@selvedge/contract/firewall";
import { newId } from "@selvedge/platform/id";
import {
  description,
  listKindSchema,
  MAX_LISTS,
  type NamedList,
  Refusal,
  type Rulebook,
  rulesUsing,
} from "@selvedge/rules";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ACCOUNT, operation } from "../http/index.ts";
import { notFound, write } from "../rulesets/store.ts";
import { readDocument } from "../zone/client.ts";

export const LISTS = `${ACCOUNT}/rules/lists`;
export const LIST = `${LISTS}/{list_id}`;
export const byListId = z.object({ list_id: z.string() });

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

export function findList(book: Rulebook, id: string): NamedList {
  return book.lists.find((list) => list.id === id) ?? notFound(`No list has the ID "${id}"`);
}

async function describer(env: Env, book: Rulebook) {
  const { items } = await readDocument(env, listContents);
  return (list: NamedList) => ({
    ...list,
    num_items: items[list.id]?.length ?? 0,
    num_referencing_filters: rulesUsing(book, list.name).length,
  });
}

async function describeList(env: Env, book: Rulebook, id: string) {
  return (await describer(env, book))(findList(book, id));
}

export const listOperations = [
  operation({
    id: "lists-list",
    method: "GET",
    path: LISTS,
    summary: "List the IP, ASN and hostname lists that rules can use",
    scope: "firewall:read",
    result: z.array(listSchema),
    async handle({ env }) {
      const book = await readDocument(env, rulebook);
      return book.lists.map(await describer(env, book));
    },
  }),
  operation({
    id: "lists-create",
    method: "POST",
    path: LISTS,
    summary: "Create an IP, ASN or hostname list, for a blocklist or allowlist",
    description: "A rule uses it as `ip.src in $name`.",
    scope: "firewall:write",
    body: z.strictObject({
      name: z.string().regex(/^[a-z\d_]{1,50}$/, "Use 1 to 50 of a-z, 0-9 and _"),
      kind: listKindSchema,
      description: description.default(""),
    }),
    result: listSchema,
    async handle({ env, body }) {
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
      return describeList(env, written, list.id);
    },
  }),
  operation({
    id: "lists-get",
    method: "GET",
    path: LIST,
    summary: "Get a list",
    scope: "firewall:read",
    params: byListId,
    result: listSchema,
    handle: async ({ env, params }) =>
      describeList(env, await readDocument(env, rulebook), params.list_id),
  }),
  operation({
    id: "lists-update",
    method: "PUT",
    path: LIST,
    summary: "Change a list's description",
    scope: "firewall:write",
    params: byListId,
    body: z.strictObject({ description: description.default("") }),
    result: listSchema,
    async handle({ env, params, body }) {
      const written = await write({ env }, rulebook, (book) => {
        const list = findList(book, params.list_id);
        const changed = { ...list, ...body, modified_on: new Date().toISOString() };
        return { ...book, lists: book.lists.with(book.lists.indexOf(list), changed) };
      });
      return describeList(env, written, params.list_id);
    },
  }),
  operation({
    id: "lists-delete",
    method: "DELETE",
    path: LIST,
    summary: "Delete a list that no rule uses",
    scope: "firewall:write",
    params: byListId,
    result: z.object({ id: z.string() }),
    async handle({ env, params: { list_id: id } }) {
      await write({ env }, rulebook, (book) => {
        const [user] = rulesUsing(book, findList(book, id).name);
        if (user) {
          const rule = user.description ? `"${user.description}" (${user.id})` : user.id;
          throw new Refusal("conflict", `The rule ${rule} uses this list`);
        }
        return { ...book, lists: book.lists.filter((list) => list.id !== id) };
      });
      await write({ env }, listContents, ({ items: { [id]: _, ...items }, operations }) => ({
        items,
        operations,
      }));
      return { id };
    },
  }),
];
