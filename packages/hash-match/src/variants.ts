/**
 * The hashes by which an edited picture is still recognised.
 *
 * Whatever can be undone is undone on the query's side, which also serves hashes that were listed
 * alone. A crop cannot be, so crops are hashed when a picture is listed.
 */
import { HASH_BYTES, joinHashes } from "./hash.ts";
import { findPicture } from "./margins.ts";
import {
  MIN_DETAIL_TO_LIST,
  MIN_DETAIL_TO_MATCH,
  type PerceptualHash,
  perceptualHash,
  reversed,
} from "./perceptual.ts";
import { boxWithout, Preview, WHOLE } from "./preview.ts";

/** What may have been done to a listed picture. Turns are clockwise, and follow any mirror. */
export const EDITS = [
  "crop",
  "square_crop",
  "background",
  "border",
  "caption",
  "mirror",
  "flip",
  "rotate_90",
  "rotate_180",
  "rotate_270",
] as const;
export type Edit = (typeof EDITS)[number];

/** What the image decoder makes of a file. Each pixel is a byte of luma. */
export interface Thumbnails {
  /** The picture on white, at the size that is hashed. */
  pixels: Uint8Array;
  /** Larger: on white, and also on black if any of it is transparent. */
  previews: Uint8Array[];
  /** Its width over its height. */
  aspect: number;
}

/** A hash to look up, and the edits that were undone to make it. */
export interface Query {
  hash: Uint8Array;
  undone: Edit[];
}

/** A hash bears about 2% of error on every side, so these cover cuts from nothing to a tenth. */
const CUTS = [0.01, 0.05, 0.09];
const CROPS = CUTS.flatMap((left) =>
  CUTS.flatMap((top) =>
    CUTS.flatMap((right) => CUTS.map((bottom) => boxWithout({ left, top, right, bottom }))),
  ),
);
/** A caption may cover part of a picture, so both sides also hash it without its top or bottom. */
const UNCAPTIONED = [boxWithout({ top: 0.2 }), boxWithout({ bottom: 0.2 })];
const MAX_GUESSES = 3;
/** A listed page or poster must not stand for a small picture on it, which may be harmless. */
const LEAST_SHARE_TO_LIST = 0.5;
/** How far from neutral the median byte of a trimmed picture is: 37 for a photo, 14 for a disc. */
const LEAST_SPREAD = 20;
/** Black is the background only if the picture has this many times its detail on white. */
const CLEARER_ON_BLACK = 2;

/** The edit of each stored variant. Stored lists and exports depend on this order. */
export function editOfVariant(index: number): Edit {
  if (index < MAX_GUESSES) return "border";
  return (["background", "square_crop"] as const)[index - MAX_GUESSES] ?? "crop";
}

/**
 * A picture's hash and its variants, or null if it is too flat to list.
 *
 * @example
 * const { hash, variants } = hashToList(await IMAGES.thumbnail(payload));
 */
export function hashToList(picture: Thumbnails): { hash: Uint8Array; variants: Uint8Array } | null {
  const { wholes, preview } = onBackgrounds(picture);
  const [own, other] = wholes.filter(({ detail }) => detail >= MIN_DETAIL_TO_LIST);
  if (!own) return null;

  const across = Math.max(0, (1 - 1 / picture.aspect) / 2);
  const down = Math.max(0, (1 - picture.aspect) / 2);
  const square = boxWithout({ left: across, right: across, top: down, bottom: down });
  const trimmed = trim(preview)
    .filter(({ share }) => share >= LEAST_SHARE_TO_LIST)
    .map(({ inner }) => inner);
  const variants = [
    ...Array.from({ length: MAX_GUESSES }, (_, at) => trimmed[at]),
    other,
    across + down > 0 ? preview.hash(square) : undefined,
    ...[...UNCAPTIONED, ...CROPS].map((box) => preview.hash(box)),
  ];
  // The picture's own hash holds the place of a variant that it lacks, and wins the tie.
  const hashes = variants.map((it) => (it && it.detail >= MIN_DETAIL_TO_LIST ? it : own).hash);
  return { hash: own.hash, variants: joinHashes(hashes) };
}

/** The hashes under which a picture may be listed. There are none if it is too flat to match. */
export function hashToMatch(picture: Thumbnails): Query[] {
  const { wholes, preview } = onBackgrounds(picture);
  const isFit = ({ detail }: PerceptualHash) => detail >= MIN_DETAIL_TO_MATCH;
  const trimmed = trim(preview).flatMap(({ inner, removed }) =>
    isFit(inner) ? orientations(inner, [removed]) : [],
  );
  return [
    ...wholes.filter(isFit).flatMap((whole) => orientations(whole, [])),
    ...trimmed,
    ...UNCAPTIONED.map((box) => preview.hash(box))
      .filter(isFit)
      .map(({ hash }): Query => ({ hash, undone: ["caption"] })),
  ];
}

/** The whole picture's hash on each background, and its preview on the one where it shows. */
function onBackgrounds({ pixels, previews: [light, dark] }: Thumbnails) {
  if (!light) throw new RangeError("A picture needs a preview");
  const onWhite = perceptualHash(pixels);
  if (!dark) return { wholes: [onWhite], preview: new Preview(light) };
  const black = new Preview(dark);
  const onBlack = black.hash(WHOLE);
  const showsOnBlack = onBlack.detail > CLEARER_ON_BLACK * onWhite.detail;
  return { wholes: [onWhite, onBlack], preview: showsOnBlack ? black : new Preview(light) };
}

/** Trimming gives every disc or badge one size and place, so bare shapes are left as they are. */
function trim(preview: Preview) {
  const spreadOf = ({ hash }: PerceptualHash) =>
    hash.map((byte) => Math.abs(byte - 127.5)).sort()[HASH_BYTES / 2] ?? 0;
  return findPicture(preview.pixels)
    .map(({ box, ...guess }) => ({ ...guess, inner: preview.hash(box) }))
    .filter(({ inner }) => spreadOf(inner) >= LEAST_SPREAD);
}

/** Mirrors come one after another, as a search for each reads the same planes. */
function orientations({ hash, transposed }: PerceptualHash, undone: Edit[]): Query[] {
  const query = (hash: Uint8Array, ...edits: Edit[]) => ({ hash, undone: [...undone, ...edits] });
  const turned = transposed();
  const [mirror, turnedMirror] = [reversed(hash, "across"), reversed(turned, "across")];
  return [
    query(hash),
    query(mirror, "mirror"),
    query(reversed(hash, "down"), "flip"),
    query(reversed(mirror, "down"), "rotate_180"),
    query(reversed(turned, "down"), "rotate_90"),
    query(turnedMirror, "rotate_270"),
    query(reversed(turnedMirror, "down"), "mirror", "rotate_90"),
    query(turned, "mirror", "rotate_270"),
  ];
}

/** A match found by way of an edit must be this much nearer than one found without. */
const DISTANCE_PER_EDIT = 30;

/**
 * The plainest explanation of a picture among the matches of its queries. A match's `edits` are
 * those of the stored variant on the way in, and all that were seen on the way out.
 */
export function bestMatch<Match extends { distance: number; edits?: Edit[] }>(
  queries: Query[],
  matches: (Match | null)[],
): Match | null {
  const explained = queries.flatMap(({ undone }, at) => {
    const match = matches[at];
    if (!match) return [];
    // The part that a caption hides is not a crop of its own.
    const stored = match.edits?.filter((edit) => edit !== "crop" || !undone.includes("caption"));
    const edits = [...new Set([...(stored ?? []), ...undone])];
    const cost = match.distance + DISTANCE_PER_EDIT * ((match.edits?.length ?? 0) + undone.length);
    return { match: edits.length > 0 ? { ...match, edits } : match, cost };
  });
  return explained.sort((a, b) => a.cost - b.cost)[0]?.match ?? null;
}
