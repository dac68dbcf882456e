import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { parseDocument } from "@selvedge/openapi-index/parse";

/** Bytes of one document. The largest public ones have about a third of this. */
export const MAX_DOCUMENT_BYTES = 100 * 1024 * 1024;

const DOWNLOAD_MS = 120_000;

export interface Source {
  text: string;
  etag?: string | undefined;
}

/** Reads a `file:` or HTTP URL. Gives `undefined` if the copy with this `etag` is still current. */
export async function readSource(url: URL, etag?: string): Promise<Source | undefined> {
  if (url.protocol === "file:") return { text: decode(await readFile(url)) };

  const response = await fetch(url, {
    headers: etag ? { "if-none-match": etag } : {},
    signal: AbortSignal.timeout(DOWNLOAD_MS),
  });
  if (response.status === 304) return undefined;
  if (!response.ok) throw new Error(`the server answered ${response.status}`);

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    chunks.push(chunk);
    if (size > MAX_DOCUMENT_BYTES) break;
  }
  return { text: decode(Buffer.concat(chunks)), etag: response.headers.get("etag") ?? undefined };
}

function decode(bytes: Buffer): string {
  if (bytes.length > MAX_DOCUMENT_BYTES) throw new Error("it is larger than 100 MiB");
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new Error("it is not UTF-8 text. Save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** Draws in the files that `$ref`s name. A document on a server can name only that server's. */
export async function bundleDocument(url: URL, document: unknown): Promise<unknown> {
  const { bundle } = await import("@apidevtools/json-schema-ref-parser");
  const urlOf = (file: { url: string }) => new URL(file.url, url);
  const sibling = {
    order: 1,
    canRead: (file: { url: string }) =>
      urlOf(file).protocol === url.protocol && urlOf(file).host === url.host,
    read: async (file: { url: string }) =>
      JSON.stringify(parseDocument((await readSource(urlOf(file)))?.text ?? "")),
  };
  return bundle(url.href, structuredClone(document) as object, {
    resolve: { file: false, http: false, sibling },
  });
}

/** Node's fetch keeps the useful part in `cause`. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return (cause instanceof Error && cause.message) || message;
}
