import { payloadOf } from "@selvedge/contract/images";
import type { HashMatch } from "@selvedge/contract/matcher";
import { hashToMatch, type Query } from "@selvedge/hash-match";
import { withDeadline } from "@selvedge/platform";
import { sha256 } from "@selvedge/platform/sha256";
import QuickLRU from "quick-lru";
import type { Env } from "../../env.ts";
import { Unscreenable } from "./unscreenable.ts";

/** Files whose hashes an isolate remembers, so that a popular image is decoded once. */
const REMEMBERED_FILES = 2048;
/** How long a verdict is reused: as long as a change of settings may take to arrive. */
const VERDICT_MS = 2000;
const DEADLINE_MS = 30_000;

interface Known {
  /** None for an image too flat to match anything. */
  queries: Query[];
  verdict?: { list: string; match: HashMatch | null; expires: number };
}

/** By the file's SHA-256. */
const files = new QuickLRU<string, Known>({ maxSize: REMEMBERED_FILES / 2 });

/** The list's entry that the image matches. Throws if that cannot be established. */
export async function recognise(
  env: Env,
  list: string,
  file: Uint8Array,
): Promise<HashMatch | null> {
  const digest = await sha256(file);
  const known = files.get(digest) ?? { queries: await queriesOf(env, file) };
  files.set(digest, known);

  if (known.queries.length === 0) return null;
  if (known.verdict?.list === list && known.verdict.expires > Date.now())
    return known.verdict.match;
  const matches = await withDeadline(env.MATCHER.matchPicture(list, known.queries), DEADLINE_MS);
  if (matches === null) throw new Unscreenable("the list does not exist");
  known.verdict = { list, match: matches[0], expires: Date.now() + VERDICT_MS };
  return known.verdict.match;
}

async function queriesOf(env: Env, file: Uint8Array): Promise<Query[]> {
  const thumbnail = await withDeadline(env.IMAGES.thumbnail(payloadOf(file)), DEADLINE_MS);
  if (!thumbnail.ok) throw new Unscreenable(thumbnail.message);
  return hashToMatch(thumbnail);
}
