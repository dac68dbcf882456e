import { type HashList, listName, MAX_LISTS } from "@selvedge/contract/matcher";
import { DEFAULT_THRESHOLD } from "@selvedge/hash-match";
import { z } from "zod";
import { ApiError, operation, pageInfo, pageQuery, paginate } from "../http/index.ts";
import { fromList, fromMatcher, LIST, LISTS, listParams, threshold } from "./common.ts";
import { listInUse } from "./screening.ts";

const MAX_DESCRIPTION_LENGTH = 500;

const variants = z
  .boolean()
  .describe("Also recognise pictures that are mirrored, turned, framed, captioned or cropped");

const list = z.object({
  name: listName,
  description: z.string(),
  threshold: threshold.describe("The greatest distance that matches, unless a query gives its own"),
  variants,
  count: z.int().describe("Entries in the list. A picture and its variants are one"),
  with_variants: z.int().describe("Entries whose crops are recognised too"),
  shards: z.int(),
  created_on: z.iso.datetime(),
  modified_on: z.iso.datetime(),
}) satisfies z.ZodType<HashList>;

export const listOperations = [
  operation({
    id: "hash-lists-list",
    method: "GET",
    path: LISTS,
    summary: "List the hash lists",
    scope: "hash_lists:read",
    query: pageQuery,
    result: z.array(list),
    resultInfo: pageInfo,
    handle: async ({ env, query }) => paginate(await fromMatcher(env.MATCHER.lists()), query),
  }),
  operation({
    id: "hash-lists-get",
    method: "GET",
    path: LIST,
    summary: "Get a hash list and count its hashes",
    scope: "hash_lists:read",
    params: listParams,
    result: list,
    handle: ({ env, params: { name } }) => fromList(name, env.MATCHER.getList(name)),
  }),
  operation({
    id: "hash-lists-put",
    method: "PUT",
    path: LIST,
    summary: "Create a hash list, or change its settings",
    description: `Hashes, and settings that are left out, stay as they are. A new list has variants, and a threshold of ${DEFAULT_THRESHOLD}.`,
    scope: "hash_lists:write",
    params: listParams,
    body: z.strictObject({
      description: z.string().max(MAX_DESCRIPTION_LENGTH).optional(),
      threshold: threshold.optional(),
      variants: variants.optional(),
    }),
    result: list,
    async handle({ env, params: { name }, body }) {
      const saved = await fromMatcher(env.MATCHER.putList(name, body));
      if (!saved)
        throw new ApiError(409, `There are already ${MAX_LISTS} lists, which is the limit`);
      return saved;
    },
  }),
  operation({
    id: "hash-lists-delete",
    method: "DELETE",
    path: LIST,
    summary: "Delete a hash list and all its hashes",
    description: "Refused while image screening uses the list.",
    scope: "hash_lists:write",
    params: listParams,
    result: z.object({ name: listName }),
    async handle({ env, params: { name } }) {
      if ((await listInUse(env)) === name) {
        throw new ApiError(409, `Image screening uses ${name}. Change that setting first`);
      }
      await fromList(name, env.MATCHER.deleteList(name));
      return { name };
    },
  }),
];
