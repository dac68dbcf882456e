import { type AnalyticsReader, QueryError } from "../index.ts";

export const MAX_STORE_QUERIES = 100;
/** Rows times selected fields, over the whole request. It bounds the answer's memory. */
export const MAX_VALUES = 1_000_000;

/** What one request may still ask of the store. Aliases make a short query able to ask for a lot. */
export class Budget {
  readonly #reader: AnalyticsReader;
  #queries = 0;
  #values = 0;
  #previous: Promise<unknown> = Promise.resolve();

  constructor(reader: AnalyticsReader) {
    this.#reader = reader;
  }

  /** Runs a query whose rows have `width` values each. Queries take turns, to bound memory. */
  spend<R>(width: number, query: (reader: AnalyticsReader) => Promise<R[]>): Promise<R[]> {
    const turn = this.#previous.then(async () => {
      if (++this.#queries > MAX_STORE_QUERIES) {
        throw new QueryError(
          `The request needs more than ${MAX_STORE_QUERIES} queries of the store. Split it`,
        );
      }
      const rows = await query(this.#reader);
      this.#values += rows.length * width;
      if (this.#values > MAX_VALUES) {
        throw new QueryError(
          `The answer would have more than ${MAX_VALUES} values. Lower a limit or select less`,
        );
      }
      return rows;
    });
    // One failure voids the whole zone's answer, so later queries fail with it.
    this.#previous = turn;
    return turn;
  }
}
