import { MAX_SHARDS } from "@selvedge/contract/matcher";
import { LineError, readBatches, SHARD_HASHES } from "@selvedge/hash-match";
import { z } from "zod";
import type { Env } from "../env.ts";
import { ApiError, operation } from "../http/index.ts";
import { fromList, LIST, listParams, refuseForm } from "./common.ts";

const report = z.object({
  added: z.int(),
  duplicates: z.int().describe("Hashes that the list already held. They keep their first label"),
  lines: z.int().describe("Every hash on the lines up to this one is in the list"),
});

type Report = z.output<typeof report>;

export const importHashes = operation({
  id: "hash-lists-import",
  method: "POST",
  path: `${LIST}/hashes`,
  summary: "Add or import hashes to a hash list",
  description:
    "The body is streamed, and is safe to send again. The import stops at the first bad line: " +
    "the error names it, and `result` says what was stored.",
  scope: "hash_lists:write",
  params: listParams,
  upload: { "text/plain": "On each line, 288 hex digits and then an optional label" },
  result: report,
  async handle({ env, params: { name }, request }) {
    refuseForm(request);
    const body = request.body ?? new Blob([]).stream();
    const stored: Report = { added: 0, duplicates: 0, lines: 0 };
    try {
      await store(env, name, body, stored);
      return stored;
    } catch (error) {
      // A client that is still sending would see a broken connection instead of the reply.
      await body.pipeTo(new WritableStream()).catch(() => {});
      throw explain(error, stored);
    }
  },
});

export function listFull(name: string): ApiError {
  return new ApiError(409, `${name} has reached the limit of ${MAX_SHARDS * SHARD_HASHES} hashes`);
}

async function store(env: Env, name: string, body: ReadableStream, stored: Report): Promise<void> {
  for await (const { lastLine, ...entries } of readBatches(body.values({ preventCancel: true }))) {
    const { added, duplicates, refused } = await fromList(name, env.MATCHER.add(name, entries));
    stored.added += added;
    stored.duplicates += duplicates;
    if (refused > 0) throw listFull(name);
    stored.lines = lastLine;
  }
}

function explain(error: unknown, stored: Report): unknown {
  const done = `${stored.added} added and ${stored.duplicates} already listed`;
  if (error instanceof LineError) {
    const message = `${error.message}. Before it: ${done}. Nothing after it was stored`;
    return new ApiError(400, message, { result: stored });
  }
  if (!(error instanceof ApiError) || error.status === 404) return error;
  const message = `${error.message}. ${done}; lines after ${stored.lines} may be missing, and are safe to send again`;
  const { status, headers, cause } = error;
  return new ApiError(status, message, { result: stored, headers, cause });
}
