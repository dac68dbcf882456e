import { sha256 } from "@selvedge/platform/sha256";
import type { ExactRequest } from "../approval/approvals.ts";
import type { Prepared } from "./prepare.ts";

/** A request as the owner is shown it. Two that differ in anything but a boundary differ here. */
export async function exactly(target: string, request: Prepared): Promise<ExactRequest> {
  const { method, url, body } = request;
  const headers = Object.fromEntries(request.headers);
  const exact = { target, method, url: url.href, headers };
  if (!body) return { ...exact, body: null };
  // The runtime draws a new boundary each time that it encodes a form.
  const boundary = /^multipart\/form-data; boundary=([\da-f]{32})$/.exec(body.type)?.[1];
  if (!boundary) return { ...exact, body: await show(body.bytes) };
  headers["content-type"] = "multipart/form-data";
  const parts = await new Response(body.bytes, {
    headers: { "content-type": body.type },
  }).formData();
  const shown = [...parts].map(async ([name, part]) =>
    typeof part === "string"
      ? { name, value: part }
      : { name, filename: part.name, type: part.type, value: await show(await part.bytes()) },
  );
  return { ...exact, body: JSON.stringify(await Promise.all(shown)) };
}

async function show(bytes: Uint8Array): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return `[${bytes.length} bytes, SHA-256 ${await sha256(bytes)}]`;
  }
}
