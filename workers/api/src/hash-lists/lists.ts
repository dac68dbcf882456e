import { type HashList, listName, MAX_LISTS } from "@selvedge/contract/matcher";
import { DEFAULT_THRESHOLD } from "@selvedge/hash-match";
import { z } from "zod";
import type { Env } from "../env.ts";
import {
  ApiError,
  operation,
  pageInfo,
  pageQuery,
  paginate,
  requireMatch,
  Tagged,
} from "../http/index.ts";
import { fromList, fromMatcher, LIST, LISTS, listParams, noSuchList, threshold } from "./common.ts";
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

const tagged = (it: HashList) => new Tagged(it, it.modified_on);

/** Under `If-Match`, when the list last changed. The matcher writes only if that still holds. */
async function precondition(env: Env, name: string, request: Request): Promise<string | undefined> {
  if (!request.headers.has("if-match")) return undefined;
  const modifiedOn = (await fromMatcher(env.MATCHER.getList(name)))?.modified_on;
  requireMatch(request, modifiedOn);
  return modifiedOn;
}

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
    handle: ({ env, params: { name } }) => fromList(name, env.MATCHER.getList(name)).then(tagged),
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
    async handle({ env, params: { name }, body, request }) {
      const modifiedOn = await precondition(env, name, request);
      const saved = await fromMatcher(env.MATCHER.putList(name, body, modifiedOn));
      if (!saved) requireMatch(request, undefined);
      if (!saved)
        throw new ApiError(409, `There are already ${MAX_LISTS} lists, which is the limit`);
      return tagged(saved);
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
    async handle({ env, params: { name }, request }) {
      if ((await listInUse(env)) === name) {
        throw new ApiError(409, `Image screening uses ${name}. Change that setting first`);
      }
      const modifiedOn = await precondition(env, name, request);
      const deleted = await fromMatcher(env.MATCHER.deleteList(name, modifiedOn));
      if (!deleted) requireMatch(request, undefined);
      if (!deleted) throw noSuchList(name);
      return { name };
    },
  }),
];
