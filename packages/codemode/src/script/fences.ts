const FENCE = /^[ \t]*`{3,}[ \t]*(?:[\w+-]+[ \t]*)?$/;
const INLINE_FENCE = /^(`{1,3})(?:(?:js|javascript|ts|typescript)\s)?([\s\S]*?)\1$/i;

/** The code inside Markdown fences, on the lines where it stood. */
export function unfence(text: string): string {
  const lines = text.split(/\r?\n/);
  const opening = lines.findIndex((line) => FENCE.test(line));
  const closing = lines.findLastIndex((line) => FENCE.test(line));
  if (opening < closing) {
    return lines.map((line, at) => (at > opening && at < closing ? line : "")).join("\n");
  }
  const inline = INLINE_FENCE.exec(text.trim())?.[2];
  if (inline !== undefined) return inline;
  return opening < 0 ? text : lines.with(opening, "").join("\n");
}
