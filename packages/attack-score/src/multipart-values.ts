import { isPlainName, type Value } from "./values.ts";

const BOUNDARY = /;\s*boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i;
const BLANK_LINE = /\r?\n\r?\n/;
const DISPOSITION = /^content-disposition:(.*(?:\r?\n[ \t].*)*)/im;
const PARAMETER = /;\s*([\w*]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g;

/**
 * The text fields and file names of a multipart body, which may be cut short; never the contents
 * of a file. Gives `undefined` if the body does not use the boundary that its type declares.
 */
export function multipartValues(body: string, contentType: string): Value[] | undefined {
  const [, quoted, bare] = BOUNDARY.exec(contentType) ?? [];
  const boundary = quoted ?? bare;
  if (boundary === undefined) return undefined;
  const parts = `\n${body}`.split(`\n--${boundary}`).slice(1);
  return parts.length > 0 ? parts.flatMap(partValues) : undefined;
}

function partValues(part: string): Value[] {
  const blank = BLANK_LINE.exec(part);
  const head = part.slice(0, blank?.index);
  const content = blank ? part.slice(blank.index + blank[0].length).replace(/\r$/, "") : "";

  const texts: string[] = [];
  let name: string | undefined;
  let isFile = false;
  for (const [, key = "", quoted, bare] of DISPOSITION.exec(head)?.[1]?.matchAll(PARAMETER) ?? []) {
    const text = quoted ?? bare?.trim() ?? "";
    if (key.toLowerCase() === "name" && isPlainName(text)) name = text;
    else texts.push(text);
    // Servers read a part whose file name is empty as a text field.
    if (key.toLowerCase() === "filename" && text) isFile = true;
  }
  if (!isFile) texts.push(content);
  return texts.filter(Boolean).map((text) => ({ part: "multipart", name, text }));
}
