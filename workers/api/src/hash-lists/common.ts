import { listName } from "@selvedge/contract/matcher";
import {
  HASH_BYTES,
  HashSyntaxError,
  hashAt,
  MAX_THRESHOLD,
  parseHash,
  parseLabel,
} from "@selvedge/hash-match";
import { withDeadline } from "@selvedge/platform";
import { z } from "zod";
import { ApiError, ZONE } from "../http/index.ts";

export const LISTS = `${ZONE}/hash_lists`;
export const LIST = `${LISTS}/{name}`;

/** Hashes in one JSON body. Bounds how long a request can occupy each shard. */
export const MAX_HASHES_PER_REQUEST = 4096;
/** Room for that many hashes with a space after every byte. */
export const MAX_JSON_BYTES = 2 * 1024 * 1024;
/** Long enough to load every shard of the longest list from disk. */
const DEADLINE_MS = 60_000;

export const listParams = z.object({ name: listName });

export const threshold = z.number().min(0).max(MAX_THRESHOLD);

/** Runs a parser of the hash syntax within a schema, which turns its error into an issue. */
function parsing<T>(context: z.RefinementCtx, path: number[], parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof HashSyntaxError)) throw error;
    context.addIssue({ code: "custom", message: error.message, path });
    return z.NEVER;
  }
}

export const label = z
  .string()
  .transform((text, context) => parsing(context, [], () => parseLabel(text)));

export const hashes = z
  .array(z.string())
  .max(MAX_HASHES_PER_REQUEST)
  .describe("Each is 288 hex digits, in either case, with or without spaces")
  .transform((texts, context) => {
    const bytes = new Uint8Array(texts.length * HASH_BYTES);
    for (const [at, text] of texts.entries()) {
      parsing(context, [at], () => parseHash(text, hashAt(bytes, at)));
    }
    return bytes;
  });

/** Awaits another Worker. Whatever goes wrong there is a 503, and never an empty answer. */
export async function fromService<T>(service: string, call: Promise<T>): Promise<T> {
  try {
    return await withDeadline(call, DEADLINE_MS);
  } catch (cause) {
    throw new ApiError(503, `${service} is not answering. Try again`, {
      headers: { "retry-after": "1" },
      cause,
    });
  }
}

export function fromMatcher<T>(call: Promise<T>): Promise<T> {
  return fromService("The matcher, or a shard of this list,", call);
}

/** The same for a call about one list, which gives null if there is none of that name. */
export async function fromList<T>(name: string, call: Promise<T | null>): Promise<T> {
  const result = await fromMatcher(call);
  if (result === null) throw noSuchList(name);
  return result;
}

export function noSuchList(name: string): ApiError {
  return new ApiError(404, `There is no hash list named ${name}`);
}

/** `curl -F` and HTML forms wrap a file, which would otherwise be reported as a bad file. */
export function refuseForm({ headers }: Request): void {
  if (/^multipart\//i.test(headers.get("content-type") ?? "")) {
    throw new ApiError(
      415,
      "Send the file itself as the body, not a form: curl --data-binary @FILE",
    );
  }
}
