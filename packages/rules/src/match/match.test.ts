import { BlockList, isIP } from "node:net";
import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { openList } from "../lists/list.ts";
import { formatIp, parseIp } from "./ip.ts";
import { rangeSet } from "./range-set.ts";
import { lowerAscii, MAX_DECODE_ROUNDS, urlDecode } from "./text.ts";
import { parseWildcard, wildcardMatcher } from "./wildcard.ts";

const random = seededRandom(5);
const below = (bound: number) => Math.floor(random() * bound);
const some = <T>(count: number, make: () => T) => Array.from({ length: count }, make);
const textOf = (pieces: readonly string[], most: number) =>
  some(below(most + 1), () => pieces[below(pieces.length)]).join("");

describe("agreement with a plain twin", () => {
  it("range sets, with a scan of the ranges", () => {
    for (let round = 0; round < 300; round++) {
      const ranges = some(below(8), () => below(50)).map((at) => [at, at + below(9)] as const);
      const has = rangeSet<number>(ranges);
      for (let value = -1; value < 60; value++) {
        expect(has(value)).toBe(ranges.some(([first, last]) => first <= value && value <= last));
      }
    }
  });

  it("wildcards, with a regular expression", () => {
    for (let round = 0; round < 5000; round++) {
      const pattern = textOf(["a", "b", "*"], 6).replace(/\*+/g, "*");
      const text = textOf(["a", "b"], 6);
      const matches = wildcardMatcher(parseWildcard(pattern) as string[]);
      const twin = new RegExp(`^${pattern.replaceAll("*", ".*")}$`);
      expect(matches(text), `${pattern} on ${text}`).toBe(twin.test(text));
    }
  });

  it("the address parser, with Node's", () => {
    const pieces = [
      "1:",
      "aB0:",
      "0:0:0:",
      ":",
      "::",
      "f",
      "12345",
      "1.2.3.4",
      "01.",
      "255.",
      "256",
    ];
    let valid = 0;
    for (let round = 0; round < 20_000; round++) {
      const text = textOf(pieces, 6);
      const ip = parseIp(text);
      expect(ip !== undefined, text).toBe(isIP(text) !== 0);
      if (!ip) continue;
      expect(parseIp(formatIp(ip))).toBe(ip);
      valid++;
    }
    expect(valid).toBeGreaterThan(500);
  });

  it.each([
    ["ipv4", 32, () => some(4, () => below(2) * 129).join(".")],
    ["ipv6", 128, () => some(8, () => (below(4) === 0 ? "8001" : "0")).join(":")],
  ] as const)("%s ranges, with Node's block list", (family, bits, address) => {
    for (let round = 0; round < 2000; round++) {
      const [network, prefix, client] = [address(), below(bits + 1), address()];
      const twin = new BlockList();
      twin.addSubnet(network, prefix, family);
      const list = openList("ip", { added: [`${network}/${prefix}`] });
      expect(list.has(parseIp(client) ?? "")).toBe(twin.check(client, family));
    }
  });
});

describe("text", () => {
  it("changes the case of ASCII only", () => {
    expect(lowerAscii("ÄB\u212a")).toBe("Äb\u212a");
  });

  it("decodes what is well formed, up to the limit of rounds", () => {
    const layers = (count: number) => `%${"25".repeat(count - 1)}41`;
    expect(urlDecode("100%+%zz%41%u0042")).toBe("100% %zzA%u0042");
    expect(urlDecode("%u0042", "u")).toBe("B");
    expect(urlDecode(layers(MAX_DECODE_ROUNDS), "r")).toBe("A");
    expect(urlDecode(layers(MAX_DECODE_ROUNDS + 1), "r")).toBe("%41");
  });
});
