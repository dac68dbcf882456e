/** Characters of the expression shown on each side of an error. */
const EXCERPT_RADIUS = 40;

/** A half-open range of offsets in an expression. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Thrown while parsing and type-checking, where only the offsets are at hand. */
export class Mistake extends Error {
  readonly span: Span;

  constructor(span: Span, reason: string) {
    super(reason);
    this.span = span;
  }
}

/** An expression that cannot be used, with the place and the reason. Positions count from 1. */
export class ExpressionError extends Error {
  override readonly name = "ExpressionError";
  readonly reason: string;
  readonly line: number;
  readonly column: number;
  readonly span: Span;

  constructor(source: string, { span, message: reason }: Mistake) {
    const linesBefore = source.slice(0, span.start).split("\n");
    const before = [...(linesBefore.at(-1) ?? "")];
    const after = [...source.slice(span.start).replace(/\r?\n.*/s, "")].slice(0, EXCERPT_RADIUS);
    const lead = before.slice(-EXCERPT_RADIUS);
    const carets = "^".repeat(Math.max(1, Math.min(span.end - span.start, after.length)));
    const excerpt = [...lead, ...after].join("").replaceAll("\t", " ");
    const [line, column] = [linesBefore.length, before.length + 1];
    super(
      `line ${line}, column ${column}: ${reason}\n${excerpt}\n${" ".repeat(lead.length)}${carets}`,
    );
    this.reason = reason;
    this.line = line;
    this.column = column;
    this.span = { start: span.start, end: span.end };
  }
}
