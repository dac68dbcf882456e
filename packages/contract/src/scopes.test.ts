import { expect, test } from "vitest";
import { allows, isScope } from "./scopes.ts";

test.each([
  ["cache:write", "cache:read", true],
  ["cache:read", "cache:write", false],
  ["cache:write", "zone:read", false],
  ["cache:write", "cache.purge:write", true],
  ["cache.purge:write", "cache:read", false],
  ["rules.*:write", "rules.cache:write", true],
  ["rules.*:write", "firewall:read", false],
  ["*:read", "api.github:read", true],
  ["*:read", "cache:write", false],
  ["api.*:write", "api.github:write", true],
  ["api.*:write", "mcp.github:read", false],
  ["api.*:write", "analytics:read", false],
  ["api.git:write", "api.github:read", false],
  ["api.github:write", "api.*:read", false],
  ["api.*:write", "*:read", false],
])("%s includes %s: %s", (held, needed, expected) => {
  expect(allows([held], needed)).toBe(expected);
});

test("only known areas and accesses are scopes", () => {
  const texts = [
    "zone:read",
    "*:write",
    "mcp.docs:read",
    "zone",
    "zones:read",
    "a*:read",
    "zone:*",
  ];
  expect(texts.filter(isScope)).toEqual(["zone:read", "*:write", "mcp.docs:read"]);
});
