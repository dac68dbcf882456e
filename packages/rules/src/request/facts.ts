import type { Evaluate, Value } from "../types.ts";

export interface AttackScores {
  readonly score: number;
  readonly sqli: number;
  readonly xss: number;
  readonly rce: number;
  readonly class: string;
}

/** What the caller knows about a request. Fields whose source is left out are missing. */
export interface RequestFacts {
  readonly method: string;
  readonly url: URL;
  readonly headers: Headers;
  readonly ip: string;
  /** Milliseconds since the epoch. */
  readonly time: number;
  readonly rayId?: string;
  readonly httpVersion?: string;
  readonly country?: string;
  readonly continent?: string;
  readonly asn?: number;
  readonly scores?: AttackScores;
  readonly body?: { readonly text: string; readonly truncated: boolean };
}

/** One request under evaluation. Each field and call is worked out once, for all rules. */
export class Facts {
  readonly request: RequestFacts;
  /** Set once it is known, before evaluating expressions that read it. */
  response?: { readonly status: number; readonly headers: Headers };
  readonly #known = new Map<string, Value>();

  constructor(request: RequestFacts) {
    this.request = request;
  }

  recall(name: string, evaluate: Evaluate): Value {
    let value = this.#known.get(name);
    if (value === undefined && !this.#known.has(name)) {
      value = evaluate(this);
      this.#known.set(name, value);
    }
    return value;
  }
}
