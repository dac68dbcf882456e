const BOUNDARY = /^multipart\/.*?;\s*boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i;
const [CR, LF] = [13, 10];

export function boundaryOf(contentType: string | null): string | undefined {
  const [, quoted, bare] = BOUNDARY.exec(contentType ?? "") ?? [];
  return quoted ?? bare;
}

/**
 * Views of the contents of a multipart body's parts. `Response.formData` would copy them, decode
 * those without a file name as text, and refuse the sloppy bodies that origins accept.
 */
export function* partsOf(body: Uint8Array, boundary: string): Generator<Uint8Array> {
  const delimiter = new TextEncoder().encode(`--${boundary}`);
  let inHeaders = false;
  let contentStart: number | undefined;
  // From the start of one line to the next; past the last, `indexOf` gives -1.
  for (let line = 0; line >= 0; ) {
    const end = body.indexOf(LF, line);
    if (body[line] === delimiter[0] && delimiter.every((byte, at) => body[line + at] === byte)) {
      if (contentStart !== undefined) yield body.subarray(contentStart, line);
      [inHeaders, contentStart] = [true, undefined];
    } else if (inHeaders && end === line + Number(body[line] === CR)) {
      [inHeaders, contentStart] = [false, end + 1];
    }
    line = end < 0 ? end : end + 1;
  }
  if (contentStart !== undefined) yield body.subarray(contentStart);
}
