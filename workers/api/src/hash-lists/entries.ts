import { clientOf } from "@selvedge/contract/client";
import type { ExportCursor } from "@selvedge/contract/matcher";
import { formatLines } from "@selvedge/hash-match";
import { errorMessage, log } from "@selvedge/platform";
import { z } from "zod";
import type { Env } from "../env.ts";
import { operation } from "../http/index.ts";
import { fromList, hashes, LIST, label, listParams, MAX_JSON_BYTES } from "./common.ts";

const MAX_LABELS_PER_REQUEST = 1000;

export const exportHashes = operation({
  id: "hash-lists-export",
  method: "GET",
  path: `${LIST}/hashes`,
  summary: "Export a hash list",
  description:
    "Streams the hashes in the order they were added, in the format of an import. " +
    "It needs the write scope, because hashes are sensitive.",
  scope: "hash_lists:write",
  params: listParams,
  query: z.object({
    variants: z.stringbool().default(true).describe("false leaves out the pictures' variants"),
  }),
  download: {
    "text/plain": "On each line, 288 hex digits, then any label, then a tab and any variants",
  },
  async handle({ env, params: { name }, query, request }) {
    // Counting asks every shard, so most failures come before the status line is sent.
    await fromList(name, env.MATCHER.getList(name));
    return new Response(exportStream(env, name, query.variants, clientOf(request)?.requestId), {
      headers: {
        "content-type": "text/plain; charset=utf-8",
        "content-disposition": `attachment; filename="${name}.txt"`,
      },
    });
  },
});

/** Reads a page whenever the client wants more. If a shard fails, the response breaks off. */
function exportStream(
  env: Env,
  name: string,
  withVariants: boolean,
  requestId?: string,
): ReadableStream<Uint8Array> {
  let cursor: ExportCursor | undefined;
  return new ReadableStream({
    async pull(controller) {
      const { next, hashes, labels, variants } = await fromList(
        name,
        env.MATCHER.exportPage(name, cursor),
      ).catch((error: Error) => {
        const cause = errorMessage(error.cause ?? error);
        log("error", "hash_lists.export_failed", { request_id: requestId, error: cause });
        throw error;
      });
      controller.enqueue(
        new TextEncoder().encode(
          formatLines({ hashes, labels, variants: withVariants ? variants : undefined }),
        ),
      );
      if (next === null) controller.close();
      else cursor = next;
    },
  });
}

export const removeHashes = operation({
  id: "hash-lists-remove",
  method: "DELETE",
  path: `${LIST}/hashes`,
  summary: "Remove hashes from a hash list, by hash or by label",
  description: "Hashes go in the body rather than the path, which would put them in logs.",
  scope: "hash_lists:write",
  params: listParams,
  body: z
    .strictObject({
      hashes: hashes.optional(),
      labels: z.array(label).max(MAX_LABELS_PER_REQUEST).optional(),
    })
    .refine((body) => body.hashes ?? body.labels, "expected hashes or labels"),
  maxBodyBytes: MAX_JSON_BYTES,
  result: z.object({ removed: z.int() }),
  async handle({ env, params: { name }, body: { hashes = new Uint8Array(), labels = [] } }) {
    const selection = { hashes, labels: labels.filter((text) => text !== null) };
    return { removed: await fromList(name, env.MATCHER.remove(name, selection)) };
  },
});
