/** What may come before the root element: an XML declaration, comments and a doctype. */
const PROLOGUE = /\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(\[.*?\]\s*)?>/isy;

/** Whether a file is SVG, by its first bytes or, if its prologue outruns them, by its type. */
export function isSvg(start: Uint8Array, mediaType: string): boolean {
  const text = new TextDecoder().decode(start);
  let offset = 0;
  PROLOGUE.lastIndex = 0;
  while (PROLOGUE.test(text)) offset = PROLOGUE.lastIndex;
  const rest = text.slice(offset);
  return /^<(\w+:)?svg[\s>/]/.test(rest) || (mediaType === "image/svg+xml" && /^<[!?]/.test(rest));
}
