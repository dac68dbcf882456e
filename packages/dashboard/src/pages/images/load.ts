import type { Size } from "@selvedge/image-url";
import { imageUrl } from "./url.ts";

export interface Picture {
  src: string;
  type: string;
  bytes: number;
  width: number;
  height: number;
  warning: string | null;
}

/** What a browser's own `<img>` would ask for, so that `format=auto` answers as it will in a page. */
const ACCEPT = "image/avif,image/webp,image/*";

export async function loadPicture(url: string, signal: AbortSignal): Promise<Picture> {
  const response = await fetch(url, { headers: { accept: ACCEPT }, credentials: "omit", signal });
  if (!response.ok) {
    const explanation = response.headers.has("cf-resized") && (await response.text());
    throw new Error(explanation || `${url} answered with status ${response.status}.`);
  }
  const blob = await response.blob();
  const image = new Image();
  image.src = await displayableUrl(blob);
  await image.decode().catch(() => {
    throw new Error(`${url} is not an image that this browser can show.`);
  });
  return {
    type: blob.type,
    bytes: blob.size,
    src: image.src,
    width: image.naturalWidth,
    height: image.naturalHeight,
    warning: response.headers.get("warning"),
  };
}

interface Description extends Size {
  original: { file_size: number; format: string };
}

/** The answer to a URL with `format=json`. */
export async function loadDescription(url: string, signal: AbortSignal): Promise<Description> {
  return (await fetch(url, { credentials: "omit", signal })).json();
}

/** A data URL, because an SVG opened from a blob URL would run its scripts on this origin. */
function displayableUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * The dashboard may not reach other hosts, so a source there is shown through a lossless
 * conversion, with the size and type that Selvedge reports for the original.
 */
export async function loadOriginal(source: string, signal: AbortSignal): Promise<Picture> {
  const url = new URL(source.trim(), location.origin);
  if (url.origin === location.origin) return loadPicture(url.href, signal);
  const picture = await loadPicture(imageUrl(source, { format: "png" }), signal);
  const { original } = await loadDescription(imageUrl(source, { format: "json" }), signal);
  return { ...picture, bytes: original.file_size, type: original.format };
}
