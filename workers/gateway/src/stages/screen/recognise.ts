import { payloadOf } from "@selvedge/contract/images";
import type { HashMatch } from "@selvedge/contract/matcher";
import { MIN_DETAIL_TO_MATCH, perceptualHash } from "@selvedge/hash-match";
import { withDeadline } from "@selvedge/platform";
import { sha256 } from "@selvedge/platform/sha256";
import QuickLRU from "quick-lru";
import type { Env } from "../../env.ts";
import { Unscreenable } from "./unscreenable.ts";

/** Files whose hash an isolate remembers, so that a popular image is decoded once. */
const REMEMBERED_FILES = 4096;
/** How long a verdict is reused: as long as a change of settings may take to arrive. */
const VERDICT_MS = 2000;
const DEADLINE_MS = 30_000;

interface Known {
  /** Null for an image too flat to match anything. */
  hash: Uint8Array | null;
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
  const known = files.get(digest) ?? { hash: await hashOf(env, file) };
  files.set(digest, known);

  if (known.hash === null) return null;
  if (known.verdict?.list === list && known.verdict.expires > Date.now())
    return known.verdict.match;
  const matches = await withDeadline(env.MATCHER.match(list, known.hash), DEADLINE_MS);
  if (matches === null) throw new Unscreenable("the list does not exist");
  known.verdict = { list, match: matches[0] ?? null, expires: Date.now() + VERDICT_MS };
  return known.verdict.match;
}

async function hashOf(env: Env, file: Uint8Array): Promise<Uint8Array | null> {
  const thumbnail = await withDeadline(env.IMAGES.thumbnail(payloadOf(file)), DEADLINE_MS);
  if (!thumbnail.ok) throw new Unscreenable(thumbnail.message);
  const { hash, detail } = perceptualHash(thumbnail.pixels);
  return detail < MIN_DETAIL_TO_MATCH ? null : hash;
}
