import type { LogicalOperator, Member, Node, Operator } from "./ast.ts";
import { Mistake } from "./error.ts";
import { type Token, type TokenKind, tokenize } from "./lexer.ts";

/** Characters in one expression, as on Cloudflare. Bounds the time to parse and to evaluate it. */
export const MAX_EXPRESSION_LENGTH = 4096;
/** Parentheses, calls and `not` inside one another. Bounds the stack. */
export const MAX_NESTING = 64;

/** From the loosest binding to the tightest, each with its C-like spelling. */
const LOGICAL: readonly [LogicalOperator, string][] = [
  ["or", "||"],
  ["xor", "^^"],
  ["and", "&&"],
];

const OPERATORS: readonly [Operator, ...string[]][] = [
  ["eq", "=="],
  ["ne", "!="],
  ["lt", "<"],
  ["le", "<="],
  ["gt", ">"],
  ["ge", ">="],
  ["matches", "~"],
  ["bitwise_and", "&"],
  ["contains"],
  ["wildcard"],
];

const KEYWORD = /^(?:and|or|xor|not|in|eq|ne|lt|le|gt|ge|contains|matches|wildcard|strict)$/;
const LITERALS: readonly TokenKind[] = ["string", "integer", "ip"];

export function parse(source: string): Node {
  if (source.length > MAX_EXPRESSION_LENGTH) {
    throw new Mistake(
      { start: MAX_EXPRESSION_LENGTH, end: source.length },
      `an expression has at most ${MAX_EXPRESSION_LENGTH} characters; put long sets in a list`,
    );
  }
  return new Parser(source).whole();
}

class Parser {
  readonly #tokens: Token[];
  readonly #end: Token;
  #position = 0;
  #depth = 0;

  constructor(source: string) {
    const end = source.trimEnd().length;
    this.#tokens = tokenize(source);
    this.#end = { kind: "end", text: "", start: end, end };
  }

  whole(): Node {
    const node = this.#logical();
    if (this.#next.kind !== "end") this.#fail("an operator or the end of the expression");
    return node;
  }

  #logical(level = 0): Node {
    const spellings = LOGICAL[level];
    if (!spellings) return this.#unary();
    let left = this.#logical(level + 1);
    while (this.#accept(...spellings)) {
      const right = this.#logical(level + 1);
      const span = { start: left.start, end: right.end };
      left = { kind: "logical", operator: spellings[0], left, right, ...span };
    }
    return left;
  }

  #unary(): Node {
    const opener = this.#accept("not", "!", "(");
    if (!opener) return this.#comparison();
    return this.#nested(opener, () => {
      if (opener.text !== "(") {
        const operand = this.#unary();
        return { kind: "not", operand, start: opener.start, end: operand.end };
      }
      const inner = this.#logical();
      return { ...inner, start: opener.start, end: this.#expect(")").end };
    });
  }

  #comparison(): Node {
    const left = this.#value();
    if (this.#accept("in")) return this.#membership(left);
    const at = this.#next;
    const operator = this.#operator();
    if (!operator) return left;
    const right = this.#expectKind(LITERALS, 'a value such as "text", 10 or 192.0.2.1');
    return { kind: "compare", left, operator, at, right, start: left.start, end: right.end };
  }

  #operator(): Operator | undefined {
    if (!this.#accept("strict")) return OPERATORS.find((names) => this.#accept(...names))?.[0];
    this.#expect("wildcard");
    return "strict wildcard";
  }

  #membership(left: Node): Node {
    if (!this.#accept("{")) {
      const list = this.#expectKind(["list"], "a set such as {1 2 3} or a list such as $name");
      return { kind: "in-list", left, list, start: left.start, end: list.end };
    }
    const members: Member[] = [];
    while (this.#next.text !== "}") {
      const from = this.#expectKind(LITERALS, "a value or `}` (spaces separate a set's values)");
      const to = this.#accept("..") ? this.#expectKind([from.kind], "the end of the range") : from;
      members.push({ from, to });
    }
    return { kind: "in-set", left, members, start: left.start, end: this.#expect("}").end };
  }

  #value(): Node {
    const wanted = "a field or a function";
    if (KEYWORD.test(this.#next.text)) this.#fail(wanted);
    const token = this.#expectKind(["word", ...LITERALS], wanted);
    const { start, end } = token;
    if (token.kind !== "word") return { kind: "literal", token, start, end };

    let node: Node = this.#accept("(")
      ? this.#nested(token, () => this.#call(token))
      : { kind: "name", token, start, end };
    while (this.#accept("[")) {
      const key = this.#accept("*") ?? this.#expectKind(["string", "integer"], 'a "key", 0 or *');
      node = { kind: "index", target: node, key, start, end: this.#expect("]").end };
    }
    return node;
  }

  #call(name: Token): Node {
    const args: Node[] = [];
    if (this.#next.text !== ")") {
      do args.push(this.#logical());
      while (this.#accept(","));
    }
    return { kind: "call", name, args, start: name.start, end: this.#expect(")").end };
  }

  #nested(opener: Token, parseInner: () => Node): Node {
    if (++this.#depth > MAX_NESTING) {
      throw new Mistake(opener, `an expression nests at most ${MAX_NESTING} levels deep`);
    }
    const node = parseInner();
    this.#depth--;
    return node;
  }

  get #next(): Token {
    return this.#tokens[this.#position] ?? this.#end;
  }

  #accept(...texts: string[]): Token | undefined {
    return texts.includes(this.#next.text) ? this.#tokens[this.#position++] : undefined;
  }

  #expect(text: string): Token {
    return this.#accept(text) ?? this.#fail(`\`${text}\``);
  }

  #expectKind(kinds: readonly TokenKind[], wanted: string): Token {
    const token = this.#next;
    if (!kinds.includes(token.kind)) this.#fail(wanted);
    this.#position++;
    return token;
  }

  #fail(wanted: string): never {
    const { kind, text } = this.#next;
    const found = kind === "end" ? "the end of the expression" : `\`${text}\``;
    const miscased = !KEYWORD.test(text) && KEYWORD.test(text.toLowerCase());
    const hint = miscased ? "; operators are lower case" : "";
    throw new Mistake(this.#next, `expected ${wanted}, found ${found}${hint}`);
  }
}
