import { expect, test } from "vitest";
import { MAX_BODY_BYTES, MAX_MESSAGE_DEPTH, MAX_MESSAGE_VALUES } from "../limits.ts";
import { checkMessageSize } from "./message-size.ts";

function nest(depth: number, wrap: (inner: unknown) => unknown): unknown {
  return depth === 0 ? 1 : wrap(nest(depth - 1, wrap));
}

test("admits a message at each limit", () => {
  expect(() => checkMessageSize(nest(MAX_MESSAGE_DEPTH, (inner) => [inner]))).not.toThrow();
  expect(() => checkMessageSize(new Array(MAX_MESSAGE_VALUES))).not.toThrow();
  expect(() => checkMessageSize({ body: new Uint8Array(MAX_BODY_BYTES) })).not.toThrow();
});

test.each([
  ["nests over", () => nest(MAX_MESSAGE_DEPTH + 1, (inner) => [inner])],
  ["values", () => new Array(MAX_MESSAGE_VALUES + 1)],
  ["values", () => nest(50, (inner) => [inner, inner])],
  ["bytes", () => new Array(1000).fill("x".repeat(100_000))],
  ["function", () => ({ body: { toJSON() {} } })],
])("refuses one that says %s (%#)", (cause, make) => {
  expect(() => checkMessageSize(make())).toThrow(cause);
});
