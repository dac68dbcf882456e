import { seededRandom } from "@selvedge/testing";
import { expect, test } from "vitest";
import { MAX_DEPTH, serialise } from "./serialise.ts";

const parsed = (value: unknown, room = 1000) => JSON.parse(serialise(value, room).json);

test("equals JSON.stringify for what fits, and is valid and in bounds for what does not", () => {
  const random = seededRandom(8);
  const below = (limit: number) => Math.floor(random() * limit);
  const make = (depth: number): unknown => {
    const kind = below(depth === 0 ? 2 : 4);
    if (kind === 0) return [null, undefined, true, -1.5e-7, new Date(0)][below(5)];
    if (kind === 1) return '"😀\u0001x'.repeat(below(40));
    const children = Array.from({ length: below(8) }, () => make(depth - 1));
    if (kind === 2) return children;
    return Object.fromEntries(
      children.map((child, at) => [`${"k".repeat(below(60))}${at}`, child]),
    );
  };
  for (let round = 0; round < 400; round++) {
    const value = [make(4)];
    const whole = JSON.stringify(value);
    expect(serialise(value, whole.length)).toEqual({ json: whole, notices: [], isCut: false });

    const room = 100 + below(whole.length);
    const { json, notices } = serialise(value, room);
    JSON.parse(json);
    expect(json.length).toBeLessThanOrEqual(room);
    expect(notices).toHaveLength(room < whole.length ? 1 : 0);
  }
});

test("a long list keeps whole items and counts the rest", () => {
  const items = Array.from({ length: 5000 }, (_, id) => ({ id }));
  const { json, notices } = serialise({ items, total: 5000 }, 1000);
  const cut = JSON.parse(json);
  const kept = cut.items.length - 1;
  expect(cut).toEqual({
    items: [...items.slice(0, kept), `… ${5000 - kept} more items`],
    total: 5000,
  });
  expect(notices[0]).toContain(`${5000 - kept} of 5000 items at result.items`);
});

test("only a true cycle is marked", () => {
  const shared = { n: 1 };
  const node: Record<string, unknown> = { a: shared, b: shared };
  node.self = node;
  expect(parsed({ node })).toEqual({
    node: { a: shared, b: shared, self: { $circular: "result.node" } },
  });
});

test("a value that would be terabytes is cut", () => {
  let value: unknown = "leaf";
  for (let level = 0; level < 50; level++) value = { left: value, right: value };
  expect(serialise(value, 5000).json.length).toBeLessThanOrEqual(5000);
});

test("depth is limited", () => {
  const nested = (depth: number) => JSON.parse(`${"[".repeat(depth)}1${"]".repeat(depth)}`);
  expect(serialise(nested(MAX_DEPTH), 40_000).notices).toEqual([]);
  expect(serialise(nested(MAX_DEPTH + 1), 40_000).notices).toHaveLength(1);
});

test("built-ins keep their content", () => {
  const value = [new Map([["a", 1n]]), new Set([1]), new Uint8Array([7]), new Error("no")];
  expect(parsed(value)).toEqual([{ a: "1" }, [1], [7], { name: "Error", message: "no" }]);
});

test("bytes are listed up to 1,024, and counted beyond", () => {
  expect(JSON.parse(serialise(new Uint8Array(1024), 40_000).json)).toHaveLength(1024);
  expect(serialise(new Uint8Array(1025).buffer, 40_000).json).toMatch(/^"\[1025 bytes/);
});
