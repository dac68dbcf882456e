import { listContents, rulebook } from "@selvedge/contract/firewall";
import { newId } from "@selvedge/platform/id";
import {
  describeItem,
  itemInputSchema,
  type ListItem,
  MAX_LIST_ITEMS,
  type NamedList,
  Refusal,
  withItems,
} from "@selvedge/rules";
import { z } from "zod";
import type { Env } from "../env.ts";
import { operation, Page } from "../http/index.ts";
import { notFound, write } from "../rulesets/store.ts";
import { readDocument } from "../zone/client.ts";
import { byListId, findList, LIST, LISTS } from "./lists.ts";

const REMEMBERED_OPERATIONS = 100;

const writesItems = {
  path: `${LIST}/items`,
  scope: "firewall:write",
  params: byListId,
  maxBodyBytes: 4 * 1024 * 1024,
  result: z.object({ operation_id: z.string().describe("Complete by the time it is returned") }),
} as const;

const newItems = z.array(itemInputSchema).max(MAX_LIST_ITEMS);

async function readItems(env: Env, listId: string) {
  const { kind } = findList(await readDocument(env, rulebook), listId);
  return { kind, items: (await readDocument(env, listContents)).items[listId] ?? [] };
}

async function changeItems(
  env: Env,
  listId: string,
  change: (items: ListItem[], list: NamedList) => ListItem[],
) {
  const id = newId();
  await write({ env }, listContents, async (contents) => {
    const book = await readDocument(env, rulebook);
    const changed = change(contents.items[listId] ?? [], findList(book, listId));
    // Going by the rulebook also drops the items of a list whose deletion was cut short.
    const items = Object.fromEntries(
      book.lists.map(({ id }) => [id, id === listId ? changed : (contents.items[id] ?? [])]),
    );
    if (Object.values(items).flat().length > MAX_LIST_ITEMS) {
      throw new Refusal("invalid", `All lists together hold at most ${MAX_LIST_ITEMS} items`);
    }
    const operations = [{ id, completed: new Date().toISOString() }, ...contents.operations];
    return { items, operations: operations.slice(0, REMEMBERED_OPERATIONS) };
  });
  return { operation_id: id };
}

export const listItemOperations = [
  operation({
    id: "lists-items-list",
    method: "GET",
    path: `${LIST}/items`,
    summary: "List the items of a list",
    scope: "firewall:read",
    params: byListId,
    query: z.object({
      cursor: z.coerce.number().int().min(0).default(0).describe("result_info.cursors.after"),
      per_page: z.coerce.number().int().min(1).max(MAX_LIST_ITEMS).default(500),
      search: z.string().default("").describe("Part of a value or a comment"),
    }),
    result: z.array(itemInputSchema),
    resultInfo: z.object({ cursors: z.object({ after: z.string().optional() }) }),
    async handle({ env, params, query: { cursor, per_page, search } }) {
      const { kind, items } = await readItems(env, params.list_id);
      const found = items.filter(({ value, comment = "" }) =>
        `${value} ${comment}`.toLowerCase().includes(search.toLowerCase()),
      );
      const end = cursor + per_page;
      const page = found.slice(cursor, end).map((item) => describeItem(item, kind));
      return new Page(page, { cursors: end < found.length ? { after: String(end) } : {} });
    },
  }),
  operation({
    id: "lists-items-get",
    method: "GET",
    path: `${LIST}/items/{item_id}`,
    summary: "Get an item of a list",
    scope: "firewall:read",
    params: byListId.extend({ item_id: z.string() }),
    result: itemInputSchema,
    async handle({ env, params }) {
      const { kind, items } = await readItems(env, params.list_id);
      const item = items.find(({ id }) => id === params.item_id);
      return describeItem(item ?? notFound(`No item has the ID "${params.item_id}"`), kind);
    },
  }),
  operation({
    ...writesItems,
    id: "lists-items-create",
    method: "POST",
    summary: "Add IP addresses, ASNs or hostnames to a list",
    body: newItems,
    handle: ({ env, params, body }) =>
      changeItems(env, params.list_id, (items, { kind }) =>
        withItems(items, body, kind, Date.now()),
      ),
  }),
  operation({
    ...writesItems,
    id: "lists-items-replace",
    method: "PUT",
    summary: "Replace all items of a list",
    body: newItems,
    handle: ({ env, params, body }) =>
      changeItems(env, params.list_id, (_, { kind }) => withItems([], body, kind, Date.now())),
  }),
  operation({
    ...writesItems,
    id: "lists-items-delete",
    method: "DELETE",
    summary: "Remove items from a list",
    body: z.object({ items: z.array(z.object({ id: z.string() })).max(MAX_LIST_ITEMS) }),
    handle({ env, params, body }) {
      const doomed = new Set(body.items.map(({ id }) => id));
      return changeItems(env, params.list_id, (items) => items.filter(({ id }) => !doomed.has(id)));
    },
  }),
  operation({
    id: "lists-operations-get",
    method: "GET",
    path: `${LISTS}/bulk_operations/{operation_id}`,
    summary: "Get the status of a recent change to a list's items",
    scope: "firewall:read",
    params: z.object({ operation_id: z.string() }),
    result: z.object({ id: z.string(), status: z.literal("completed"), completed: z.string() }),
    async handle({ env, params }) {
      const { operations } = await readDocument(env, listContents);
      const found = operations.find(({ id }) => id === params.operation_id);
      if (!found) notFound(`Not one of the last ${REMEMBERED_OPERATIONS} changes`);
      return { ...found, status: "completed" as const };
    },
  }),
];
