import { describeItem, itemInputSchema } from "@selvedge/rules/lists";
import { z } from "zod";
import { operation, Page, Tagged } from "../http/index.ts";
import { notFound } from "../rulesets/store.ts";
import {
  byListId,
  LIST,
  LISTS,
  type ListCall,
  listOf,
  listScopes,
  listsOf,
  type Outcome,
  unwrap,
} from "./client.ts";
import { REMEMBERED_OPERATIONS } from "./store.ts";
import { readUpload } from "./upload.ts";

/** In a page, and in one request to remove items. */
const MAX_ITEMS_AT_ONCE = 10_000;

const writesItems = {
  path: `${LIST}/items`,
  scope: listScopes("write"),
  params: byListId,
  result: z.object({ operation_id: z.string().describe("Complete by the time it is returned") }),
};

const uploadsItems = {
  ...writesItems,
  body: z.array(itemInputSchema),
  upload: {
    "text/plain":
      "A value on each line, with a comment after # or ;. For redirects, CSV: source_url,target_url[,status_code,preserve_query_string,include_subdomains,subpath_matching,preserve_path_suffix]",
    "*/*": "Either of those, told apart by the first character",
  },
};

function completed(outcome: Outcome<{ operation_id: string; tag: string }>) {
  const { operation_id, tag } = unwrap(outcome);
  return new Tagged({ operation_id }, tag);
}

async function addItems(call: ListCall, { replace }: { replace: boolean }) {
  const { list, target } = await listOf(call, "write");
  const batches = await readUpload(call.request, list.kind);
  return completed(await listsOf(call.env).add(target, batches, replace));
}

export const itemOperations = [
  operation({
    id: "lists-items-list",
    method: "GET",
    path: `${LIST}/items`,
    summary: "List or search the items of a list",
    scope: listScopes("read"),
    params: byListId,
    query: z.object({
      cursor: z.coerce.number().int().min(0).default(0).describe("result_info.cursors.after"),
      per_page: z.coerce.number().int().min(1).max(MAX_ITEMS_AT_ONCE).default(500),
      search: z
        .string()
        .default("")
        .describe("Part of a value or a comment. An address also finds the ranges that hold it"),
    }),
    result: z.array(itemInputSchema),
    resultInfo: z.object({ cursors: z.object({ after: z.string().optional() }) }),
    async handle(call) {
      const { list } = await listOf(call, "read");
      const { tag, items, after } = await listsOf(call.env).page(list, call.query);
      const page = items.map((item) => describeItem(item, list.kind));
      return new Tagged(new Page(page, { cursors: { after: after?.toString() } }), tag);
    },
  }),
  operation({
    id: "lists-items-get",
    method: "GET",
    path: `${LIST}/items/{item_id}`,
    summary: "Get an item of a list",
    scope: listScopes("read"),
    params: byListId.extend({ item_id: z.string() }),
    result: itemInputSchema,
    async handle(call) {
      const { list } = await listOf(call, "read");
      const id = call.params.item_id;
      const item = await listsOf(call.env).item(list.id, id);
      return describeItem(item ?? notFound(`No item has the ID "${id}"`), list.kind);
    },
  }),
  operation({
    ...uploadsItems,
    id: "lists-items-create",
    method: "POST",
    summary: "Add or import IP addresses, ASNs, hostnames or bulk redirects to a list",
    handle: (call) => addItems(call, { replace: false }),
  }),
  operation({
    ...uploadsItems,
    id: "lists-items-replace",
    method: "PUT",
    summary: "Replace all items of a list",
    handle: (call) => addItems(call, { replace: true }),
  }),
  operation({
    ...writesItems,
    id: "lists-items-delete",
    method: "DELETE",
    summary: "Remove items from a list",
    body: z.object({ items: z.array(z.object({ id: z.string() })).max(MAX_ITEMS_AT_ONCE) }),
    maxBodyBytes: 4 * 1024 * 1024,
    async handle(call) {
      const { target } = await listOf(call, "write");
      const ids = call.body.items.map(({ id }) => id);
      return completed(await listsOf(call.env).remove(target, ids));
    },
  }),
  operation({
    id: "lists-operations-get",
    method: "GET",
    path: `${LISTS}/bulk_operations/{operation_id}`,
    summary: "Get the status of a recent change to a list's items",
    scope: listScopes("read"),
    params: z.object({ operation_id: z.string() }),
    result: z.object({ id: z.string(), status: z.literal("completed"), completed: z.string() }),
    async handle({ env, params: { operation_id: id } }) {
      const completed = await listsOf(env).completionOf(id);
      if (!completed) notFound(`Not one of the last ${REMEMBERED_OPERATIONS} changes`);
      return { id, status: "completed" as const, completed };
    },
  }),
];
