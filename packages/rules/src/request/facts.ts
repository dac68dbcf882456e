import type { Value } from "../types.ts";

export type Evaluate = (facts: Facts) => Value;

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
  /** What the visitor asked for, if a rule has rewritten `url`. */
  readonly rawUrl?: URL;
  readonly headers: Headers;
  /** The setting `impersonal_headers`. */
  readonly impersonalHeaders?: readonly string[];
  readonly ip: string;
  /** Milliseconds since the epoch. */
  readonly time: number;
  readonly rayId?: string;
  readonly httpVersion?: string;
  readonly country?: string;
  readonly continent?: string;
  readonly region?: string;
  readonly city?: string;
  readonly asn?: number;
  readonly scores?: AttackScores;
  readonly body?: { readonly text: string; readonly truncated: boolean };
}

let slots = 0;

/** One request under evaluation. */
export class Facts {
  readonly request: RequestFacts;
  /** Set once it is known, before evaluating expressions that read it. */
  response?: { readonly status: number; readonly headers: Headers };
  /** The values of fields, by slot. `null` stands for one that was found to be missing. */
  readonly fields: (Value | null)[] = new Array(slots);
  /** Which rules could match, as a `Shortlist` has worked it out. */
  shortlisted?: { readonly by: object; readonly found: readonly number[] };
  #calls: Map<string, Value> | undefined;

  constructor(request: RequestFacts) {
    this.request = request;
  }

  /** The same request, with what became known later. That has no bearing on its shortlist. */
  with(late: Pick<RequestFacts, "body" | "scores">, response?: Facts["response"]): Facts {
    const facts = new Facts({ ...this.request, ...late });
    facts.response = response;
    facts.shortlisted = this.shortlisted;
    return facts;
  }

  /** Works a call out once, however many rules spell it. */
  recall(source: string, evaluate: Evaluate): Value {
    this.#calls ??= new Map();
    let value = this.#calls.get(source);
    if (value === undefined && !this.#calls.has(source)) {
      value = evaluate(this);
      this.#calls.set(source, value);
    }
    return value;
  }
}

/** Makes a field's reader run once for each request, however many rules use the field. */
export function readOnce(read: Evaluate): Evaluate {
  const slot = slots++;
  return (facts) => {
    if (facts.fields[slot] === undefined) facts.fields[slot] = read(facts) ?? null;
    return facts.fields[slot] ?? undefined;
  };
}
