import { boundaryOf, type Part, partsOf } from "@selvedge/platform/multipart";
import { type BodyValues, isPlainName, MAX_BODY_BYTES, type Value } from "./values.ts";

const BOUNDARY_PARAMETER = /;\s*boundary[*\d\s]*=/gi;
const DISPOSITION = /^content-disposition:(.*(?:\r?\n[ \t].*)*)/gim;
const PARAMETER = /;\s*([\w*]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g;

const decoder = new TextDecoder();

/**
 * The text fields and file names of a multipart body. The contents of files are passed over, and
 * do not count towards the limit. Gives `undefined` if it is not plain where the parts are.
 */
export function multipartValues(body: Uint8Array, contentType: string): BodyValues | undefined {
  const boundary = boundaryOf(contentType);
  if (!boundary || contentType.match(BOUNDARY_PARAMETER)?.length !== 1) return undefined;

  let room = MAX_BODY_BYTES;
  const read = (bytes: Uint8Array) => {
    const text = decoder.decode(bytes.subarray(0, Math.max(room, 0)));
    room -= bytes.length;
    return text;
  };
  const parts: Value[][] = [];
  for (const part of partsOf(body, boundary)) {
    parts.push(partValues(part, read));
    // A part with nothing in it still takes time.
    if (part.headers.length === 0) room--;
    if (room < 0) break;
  }
  return parts.length > 0 ? { values: parts.flat(), truncated: room < 0 } : undefined;
}

function partValues(part: Part, read: (bytes: Uint8Array) => string): Value[] {
  const headers = read(part.headers);
  const dispositions = [...headers.matchAll(DISPOSITION)];
  // What only some origins take for a part is text to the others, so it cannot pass as a file.
  const isPlain = part.isCertain && dispositions.length === 1;

  const texts = isPlain ? [] : [headers];
  const names: string[] = [];
  let isFile = false;
  for (const [, key = "", quoted, bare] of dispositions[0]?.[1]?.matchAll(PARAMETER) ?? []) {
    const text = quoted ?? bare?.trim() ?? "";
    if (key.toLowerCase() === "name") names.push(text);
    if (key.toLowerCase() !== "name" || !isPlainName(text)) texts.push(text);
    // Servers read a part whose file name is empty as a text field.
    if (key.toLowerCase() === "filename" && text) isFile = isPlain;
  }
  if (!isFile) texts.push(read(part.content));
  // A part whose name is in doubt has none, so that no exception covers it.
  const label = names.join(" ");
  const name = isPlain && isPlainName(label) ? label : undefined;
  return texts.filter(Boolean).map((text) => ({ part: "multipart", name, label, text }));
}
