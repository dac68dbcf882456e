import { expect, it } from "vitest";
import { PHASES } from "../phases/index.ts";
import { revise } from "./edit.ts";
import {
  entryPoint,
  MAX_HISTORY_VERSIONS,
  NEW_RULEBOOK,
  upgradeRulebook,
  withRuleset,
} from "./rulebook.ts";

const CACHE = "http_request_cache_settings";
const FIREWALL = "http_request_firewall_custom";
const edit = (book, phase, description = "") =>
  withRuleset(book, revise(entryPoint(book, phase), { description }, ""));

it("a write leaves other phases' rules and history as they are, even a phase that is unknown", () => {
  const unknown = { id: "x", phase: "http_from_a_later_release", rules: [{ action: "new" }] };
  let book = { ...NEW_RULEBOOK, rulesets: [unknown, ...NEW_RULEBOOK.rulesets] };
  book = edit(edit(book, FIREWALL), FIREWALL);
  const others = ({ rulesets, history }) =>
    [...rulesets, ...history].filter(({ phase }) => phase !== CACHE);
  const before = others(book);
  for (let n = 0; n < 2 * MAX_HISTORY_VERSIONS; n++) book = edit(book, CACHE, "x".repeat(20_000));
  expect(others(book)).toEqual(before);
});

it("version 1 keeps its rulesets, a deleted one stays deleted, and each later phase gets one", () => {
  const stored = { rulesets: NEW_RULEBOOK.rulesets.slice(1, 3), history: [], lists: [] };
  const book = upgradeRulebook(stored);
  expect(book.rulesets.slice(0, 2).map(({ phase }) => phase)).toEqual(["http_ratelimit", CACHE]);
  expect(PHASES.filter(({ name }) => !entryPoint(book, name)).map(({ name }) => name)).toEqual([
    FIREWALL,
  ]);
  expect(new Set(book.rulesets.map(({ id }) => id)).size).toBe(PHASES.length - 1);
  expect(book.pageRules).toEqual([]);
});
