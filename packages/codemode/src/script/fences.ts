const FENCE = /^[ \t]*`{3,}[ \t]*(?:[\w+-]+[ \t]*)?$/;
const INLINE_FENCE = /^(\s*)(`{1,3})(?:(?:js|javascript|ts|typescript)(?=\s))?([\s\S]*?)\2$/i;

/** The code inside Markdown fences, on the lines where it stood. */
export function unfence(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => FENCE.test(line));
  const closing = lines.findLastIndex((line) => FENCE.test(line));
  if (opening < closing) {
    return lines.map((line, at) => (at > opening && at < closing ? line : "")).join("\n");
  }
  const inline = INLINE_FENCE.exec(text.trimEnd());
  if (inline) return `${inline[1]}${inline[3]}`;
  return opening < 0 ? text : lines.with(opening, "").join("\n");
}
