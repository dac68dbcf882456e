const BOUNDARY = /^multipart\/.*?;\s*boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i;
const [TAB, LF, CR, SPACE, DASH] = [9, 10, 13, 32, 45];

/** Views into the body. */
export interface Part {
  readonly headers: Uint8Array;
  readonly content: Uint8Array;
  /** Its delimiter is by the book. A strict origin takes any other for more of the part before. */
  readonly isCertain: boolean;
}

export function boundaryOf(contentType: string | null): string | undefined {
  const [, quoted, bare] = BOUNDARY.exec(contentType ?? "") ?? [];
  return quoted ?? bare;
}

/**
 * The parts of a multipart body, which may be cut short. `Response.formData` would copy them, decode
 * those without a file name as text, and refuse the sloppy bodies that origins accept.
 */
export function* partsOf(body: Uint8Array, boundary: string): Generator<Part> {
  const delimiter = new TextEncoder().encode(`--${boundary}`);
  for (let at = nextDelimiter(body, delimiter, 0); at < body.length; ) {
    const start = at + delimiter.length;
    const next = nextDelimiter(body, delimiter, start);
    const part = body.subarray(start, next);
    const { headersEnd, contentStart } = blankLineIn(part);
    const lineBreak = next === body.length ? 0 : 1 + Number(body[next - 2] === CR);
    yield {
      headers: part.subarray(0, headersEnd),
      content: part.subarray(contentStart, part.length - lineBreak),
      isCertain: (at === 0 || body[at - 2] === CR) && part[0] === CR && part[1] === LF,
    };
    at = next;
  }
}

/** The start of the next line that holds just `delimiter`, or the end of the body. */
function nextDelimiter(body: Uint8Array, delimiter: Uint8Array, from: number): number {
  for (let at = from; at < body.length; at++) {
    if (body[at] !== DASH || (at > 0 && body[at - 1] !== LF)) continue;
    let matched = 1;
    while (matched < delimiter.length && body[at + matched] === delimiter[matched]) matched++;
    if (matched === delimiter.length && endsDelimiter(body, at + matched)) return at;
  }
  return body.length;
}

function endsDelimiter(body: Uint8Array, at: number): boolean {
  if (body[at] === DASH) return body[at + 1] === DASH;
  while (body[at] === SPACE || body[at] === TAB) at++;
  return body[at] === CR || body[at] === LF;
}

function blankLineIn(part: Uint8Array): { headersEnd: number; contentStart: number } {
  for (let at = 0; at < part.length; at++) {
    if (part[at] !== LF) continue;
    const end = at + 1 + Number(part[at + 1] === CR);
    if (part[end] === LF) return { headersEnd: at, contentStart: end + 1 };
  }
  return { headersEnd: part.length, contentStart: part.length };
}
