import QuickLRU from "quick-lru";
import { bodyValues } from "./body-values.ts";
import { excerptOf } from "./excerpt.ts";
import { Kernel, type Span } from "./kernel.ts";
import { CLEANEST, classOf, type Scores } from "./scores.ts";
import { fieldOf, headValues, isAmong, type Value } from "./values.ts";

/** Together these bound the memory of remembered scores. */
const REMEMBERED_VALUES = 2048;
const MAX_REMEMBERED_LENGTH = 512;

export interface Explanation extends Scores {
  /** The text that drove the score; `null` for a clean input. */
  readonly span: Span | null;
}

/** For each kind of attack, the lowest score of any value in the request. */
export interface RequestScores extends Scores {
  /** Where the lowest score was found, such as `path` or `query:q`; empty for a clean request. */
  readonly source: string;
  /** The value itself. It may be a secret: show only its `excerpt`. */
  readonly value: Value | undefined;
  /** Part of the body went unscored. */
  readonly truncated: boolean;
}

/**
 * Scores text and requests for SQL injection, cross-site scripting and remote code execution.
 *
 * ```ts
 * const scorer = new AttackScorer(module); // once per isolate
 * const { score, source } = await scorer.scoreRequest(request);
 * ```
 */
export class AttackScorer {
  readonly #kernel: Kernel;
  readonly #recent = new QuickLRU<string, Scores>({ maxSize: REMEMBERED_VALUES / 2 });

  constructor(module: WebAssembly.Module) {
    this.#kernel = new Kernel(module);
  }

  score(inputs: readonly string[]): Scores[] {
    return this.#kernel.score(inputs);
  }

  explain(inputs: readonly string[]): Explanation[] {
    return this.score(inputs).map((scores, index) => ({
      ...scores,
      span: scores.class === "clean" ? null : this.#kernel.locate(inputs[index] ?? ""),
    }));
  }

  /** The text behind a request's score, with secrets masked. Empty for a clean request. */
  excerpt({ value }: RequestScores): string {
    return value ? excerptOf(value, (text) => this.#kernel.locate(text)) : "";
  }

  /**
   * Leaves the body readable. Answers at once, with no promise, when there is none. Values in the
   * `excepted` fields, such as `form:content`, are left out.
   */
  scoreRequest(
    request: Request,
    url = new URL(request.url),
    excepted: readonly string[] = [],
  ): RequestScores | Promise<RequestScores> {
    const head = headValues(request.headers, url);
    if (!request.body) return this.#scoreValues(head, excepted, false);
    return bodyValues(request).then((body) =>
      this.#scoreValues(head.concat(body.values), excepted, body.truncated),
    );
  }

  #scoreValues(values: Value[], excepted: readonly string[], truncated: boolean): RequestScores {
    const lowest = new Lowest();
    const unseen = values.filter((value) => {
      if (excepted.length > 0 && isAmong(excepted, value)) return false;
      const known = isWorthRemembering(value) && this.#recent.get(value.text);
      if (known) lowest.add(value, known);
      return !known;
    });
    const scores = this.#kernel.score(unseen.map((value) => value.text));
    for (const [index, value] of unseen.entries()) {
      const found = scores[index];
      if (!found) continue;
      lowest.add(value, found);
      if (isWorthRemembering(value)) this.#recent.set(value.text, found);
    }
    return lowest.result(truncated);
  }
}

/**
 * Paths and headers repeat across visitors. Other values seldom do, may be secret, and are slices
 * that would keep a whole body alive.
 */
function isWorthRemembering({ part, text }: Value): boolean {
  return (part === "path" || part === "header") && text.length <= MAX_REMEMBERED_LENGTH;
}

class Lowest {
  #score = CLEANEST;
  #sqli = CLEANEST;
  #xss = CLEANEST;
  #rce = CLEANEST;
  #value: Value | undefined;

  add(value: Value, { score, sqli, xss, rce }: Scores): void {
    if (score < this.#score) this.#value = value;
    this.#score = Math.min(this.#score, score);
    this.#sqli = Math.min(this.#sqli, sqli);
    this.#xss = Math.min(this.#xss, xss);
    this.#rce = Math.min(this.#rce, rce);
  }

  result(truncated: boolean): RequestScores {
    const verdict = classOf(this.#score);
    const value = verdict === "clean" ? undefined : this.#value;
    return {
      score: this.#score,
      sqli: this.#sqli,
      xss: this.#xss,
      rce: this.#rce,
      class: verdict,
      source: value ? fieldOf(value) : "",
      value,
      truncated,
    };
  }
}
