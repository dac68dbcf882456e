import type { ListKind } from "@selvedge/rules/lists";
import { type ImportFault, ItemReader } from "@selvedge/rules/lists/import";
import { z } from "zod";
import { ApiError, codeOf, type Problem } from "../http/index.ts";
import type { Batches } from "./object.ts";
import { MAX_LIST_ITEMS } from "./store.ts";

/** Its items are held, at about this size, until all are known to be valid. */
export const MAX_UPLOAD_BYTES = 40_000_000;
/** A batch is one parameter of a statement, which takes 2 MB. A character takes up to 3 bytes. */
const BATCH_LENGTH = 400_000;
const PAUSE_BYTES = 256 * 1024;

/** Reads and checks every item of a request's body, as JSON or as lines of text. */
export async function readUpload(request: Request, kind: ListKind): Promise<Batches> {
  const batches: string[] = [];
  let pending: string[] = [];
  let [bytes, length, count] = [0, 0, 0];
  const flush = () => {
    if (pending.length > 0) batches.push(`[${pending.join()}]`);
    [pending, length] = [[], 0];
  };
  const reader = new ItemReader(kind, (item) => {
    const json = JSON.stringify(item);
    pending.push(json);
    count++;
    length += json.length;
    if (length > BATCH_LENGTH) flush();
  });

  const tooLarge = (limit: string) => new ApiError(413, `The body is over the limit of ${limit}`);
  const declared = Number(request.headers.get("content-length"));
  const decoder = new TextDecoder();
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.byteLength;
    if (Math.max(bytes, declared) > MAX_UPLOAD_BYTES) throw tooLarge(`${MAX_UPLOAD_BYTES} bytes`);
    reader.write(decoder.decode(chunk, { stream: true }));
    if (count > MAX_LIST_ITEMS) throw tooLarge(`${MAX_LIST_ITEMS} items`);
    // A body that has already arrived would otherwise keep the thread until its end.
    if (bytes % PAUSE_BYTES < chunk.byteLength) await scheduler.wait(0);
  }
  reader.write(decoder.decode());
  const problems = reader.end().map(problemOf);
  if (problems.length > 0) throw new ApiError(400, "Invalid items", { problems });
  flush();

  const take = (index: number) => batches.splice(index, 1, "").join("");
  return { count: batches.length, take };
}

function problemOf({ line, path, message }: ImportFault): Problem {
  const code = codeOf(400);
  if (line === undefined) {
    const pointer = path.map((key) => `/${String(key)}`).join("");
    const place = z.core.toDotPath(["body", ...path]);
    return { code, message: `${place}: ${message}`, source: { pointer } };
  }
  const column = path.length > 1 ? `, ${String(path.at(-1))}` : "";
  return { code, message: `Line ${line}${column}: ${message}` };
}
