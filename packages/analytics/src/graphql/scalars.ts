import { GraphQLError } from "graphql";
import { parseTime } from "../index.ts";

type Coercion = (value: unknown) => unknown;

function expecting(what: string, read: (value: unknown) => unknown): Coercion {
  return (value) => {
    const result = read(value);
    if (result === undefined)
      throw new GraphQLError(`Expected ${what}, not ${JSON.stringify(value)}`);
    return result;
  };
}

/** Shell scripts send numbers as strings, and Cloudflare takes them. */
function unsigned(bits: number): Coercion {
  const max = Math.min(2 ** bits - 1, Number.MAX_SAFE_INTEGER);
  return expecting(`a whole number from 0 to ${max}`, (value) =>
    typeof value !== "object" && /^\d+$/.test(String(value)) && Number(value) <= max
      ? Number(value)
      : undefined,
  );
}

const time = (value: unknown) => (typeof value === "string" ? parseTime(value) : undefined);

/** How each of Cloudflare's scalars reads its input. Times become Unix milliseconds. */
export const SCALARS: Readonly<Record<string, Coercion>> = {
  string: expecting("text", (value) => (typeof value === "string" ? value : undefined)),
  bool: expecting("true or false", (value) => (typeof value === "boolean" ? value : undefined)),
  uint8: unsigned(8),
  uint16: unsigned(16),
  uint32: unsigned(32),
  uint64: unsigned(64),
  float64: expecting("a number", (value) => (typeof value === "number" ? value : undefined)),
  Time: expecting("a time such as 2026-01-31T09:00:00Z", time),
  Date: expecting("a date such as 2026-01-31", (value) =>
    /[T ]/i.test(String(value)) ? undefined : time(value),
  ),
};
