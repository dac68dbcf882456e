import { DEFAULT_QUALITY, type Transform } from "./types.ts";

/** Raise this when the same transform starts to give other pixels: old results then go unused. */
const KEY_VERSION = 2;

function serialise(value: unknown): string {
  if (Array.isArray(value)) return `(${value.map(serialise).join(",")})`;
  if (typeof value !== "object" || value === null) {
    return encodeURIComponent(String(value)).replace(/\(/g, "%28").replace(/\)/g, "%29");
  }
  const pairs = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([name, field]) => `${name}=${serialise(field)}`);
  return `(${pairs.sort().join(",")})`;
}

/**
 * Names a transform for a cache key: the same for equivalent requests, different for all others,
 * and safe in a URL's path. It does not name the source.
 */
export function canonicalKey(transform: Transform): string {
  // Naming a quality permits a palette in a PNG, so even the default counts where one may result.
  const neverPng = transform.formats?.some((format) => format.endsWith("jpeg"));
  const quality = neverPng && transform.quality === DEFAULT_QUALITY ? undefined : transform.quality;
  return `v${KEY_VERSION}${serialise({ ...transform, quality })}`;
}
