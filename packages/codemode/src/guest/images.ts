import { isObject } from "@selvedge/openapi-index";
import { MAX_IMAGE_BYTES, MAX_IMAGES } from "../limits.ts";
import type { Outcome } from "../sandbox/protocol.ts";

/** The formats that models can look at, by the hex of their first bytes. */
const SIGNATURES = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
};

/** Takes the images out of a result: their bytes, or the blocks that an MCP tool gave. */
export function imageCollector() {
  const images: NonNullable<Outcome["images"]> = [];
  const labels = new Map<object, string>();

  /** What stands in the JSON for `value`, if it is an image. */
  function standIn(value: object): string | undefined {
    if (labels.has(value) || images.length === MAX_IMAGES) return labels.get(value);
    const bytes = bytesOf(value);
    if (!bytes || bytes.length > MAX_IMAGE_BYTES) return undefined;
    const start = bytes.subarray(0, 12).toHex();
    const [mimeType] = Object.entries(SIGNATURES).find(([, begins]) => begins.test(start)) ?? [];
    if (!mimeType) return undefined;
    const number = images.push({ mimeType, data: bytes.toBase64() });
    labels.set(value, `[image ${number}: ${mimeType}, ${bytes.length} bytes]`);
    return labels.get(value);
  }

  return { images, standIn };
}

function bytesOf(value: object): Uint8Array | undefined {
  if (value instanceof Uint8Array) return value;
  if (!isObject(value) || value.type !== "image" || !("mimeType" in value)) return undefined;
  try {
    return Uint8Array.fromBase64(String(value.data));
  } catch {
    return undefined;
  }
}
