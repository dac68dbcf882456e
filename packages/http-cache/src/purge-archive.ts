import { hashOf } from "@selvedge/platform/hash";

// Older purges are kept as 32-bit fingerprints, a tenth of their size. Two targets that share one
// cost a miss; nothing that was purged is ever served.

/** Fingerprints that are remembered. A URL with a query takes up to two. */
export const MAX_FINGERPRINTS = 150_000;
const MAX_SEGMENTS = 128;
const MAX_PARAMETER_NAMES = 50;
/** Of a fingerprint in base 36. */
const WIDTH = 7;

/** Many purges under the generation of the latest. */
export interface Segment {
  generation: number;
  /** Sorted, and joined. */
  fingerprints: string;
  prefixLengths: number[];
  /** The query parameters in its URLs; null if there are too many to list. */
  parameters: string[] | null;
}

export type Contents = Omit<Segment, "fingerprints"> & { names: string[] };

export function fingerprintOf(name: string): string {
  return hashOf(name).toString(36).padStart(WIDTH, "0");
}

export function includes({ fingerprints }: Segment, wanted: string): boolean {
  let [low, high] = [0, fingerprints.length / WIDTH];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const found = fingerprints.slice(middle * WIDTH, (middle + 1) * WIDTH);
    if (found === wanted) return true;
    if (found < wanted) low = middle + 1;
    else high = middle;
  }
  return false;
}

/** The archive with one more segment, and the generation of the latest that no longer fits. */
export function archived(archive: readonly Segment[], { names, ...added }: Contents) {
  // A name that is purged again is needed only in the later segment.
  const fresh = new Set(names.map(fingerprintOf));
  const isMarker = new Set(names.filter((name) => name.endsWith("?*")).map(fingerprintOf));
  const segments = archive
    .map((segment) => {
      // A marker stays with the parameter names that explain it.
      const kept = split(segment).filter((each) => !fresh.has(each) || isMarker.has(each));
      return { ...segment, fingerprints: kept.join("") };
    })
    .filter(({ fingerprints }) => fingerprints !== "");
  segments.push(segmentOf(added, fresh));

  const [oldest, next] = segments;
  if (oldest && next && segments.length > MAX_SEGMENTS) segments.splice(0, 2, merged(oldest, next));
  let count = 0;
  const overflow = segments.findLastIndex(({ fingerprints }) => {
    count += fingerprints.length / WIDTH;
    return count > MAX_FINGERPRINTS;
  });
  return { archive: segments.slice(overflow + 1), forgotten: segments[overflow]?.generation };
}

function split({ fingerprints }: Segment): string[] {
  return fingerprints.match(new RegExp(`.{${WIDTH}}`, "g")) ?? [];
}

function segmentOf(rest: Omit<Segment, "fingerprints">, fingerprints: Set<string>): Segment {
  const parameters = rest.parameters && [...new Set(rest.parameters)];
  return {
    generation: rest.generation,
    fingerprints: [...fingerprints].sort().join(""),
    prefixLengths: [...new Set(rest.prefixLengths)],
    parameters: parameters && parameters.length <= MAX_PARAMETER_NAMES ? parameters : null,
  };
}

function merged(older: Segment, newer: Segment): Segment {
  const rest = {
    generation: newer.generation,
    prefixLengths: [...older.prefixLengths, ...newer.prefixLengths],
    parameters: older.parameters && newer.parameters && [...older.parameters, ...newer.parameters],
  };
  return segmentOf(rest, new Set([...split(older), ...split(newer)]));
}
