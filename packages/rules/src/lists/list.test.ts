import { BlockList } from "node:net";
import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { parseIp } from "../match/ip.ts";
import { checkItem, keyOf, loopFrom, openList, packList } from "./index.ts";
import { openTable, packTable } from "./table.ts";

const random = seededRandom(18);
const below = (bound) => Math.floor(random() * bound);
const pick = (...choices) => choices[below(choices.length)];
const some = (count, make) => Array.from({ length: count }, make);

/** Packs some values, then removes some and adds others. Gives the list and what it should hold. */
function changedList(kind, make) {
  const entries = (count) => new Map(some(count, make).map((value) => [keyOf(kind, value), value]));
  const [packed, added] = [entries(below(40)), entries(below(4))];
  const removed = [...packed.keys()].filter((key) => random() < 0.3 && !added.has(key));
  const sorted = [...packed].sort(([a], [b]) => (a < b ? -1 : 1));
  const index = packList(kind, sorted.values());
  const held = [...new Map([...packed, ...added])].filter(([key]) => !removed.includes(key));
  const list = openList(kind, { added: [...added.values()], removed }, index);
  return { list, held: held.map(([, value]) => value) };
}

const stored = (source_url, target_url, options = {}) =>
  checkItem({ redirect: { source_url, target_url, ...options } }, "redirect")[1];
const finder = (...added) => openList("redirect", { added }).redirect;

describe("agreement with a plain twin", () => {
  it("the table, with a Map", () => {
    for (const size of [0, 1, 2, 50, 20_000]) {
      const key = () => `k${below(3 * size + 2)}`;
      const twin = new Map(some(size, () => [key(), pick("", "a b", String(random()))]));
      const get = openTable(packTable(twin));
      for (const asked of [...some(2000, key), "k", ""]) expect(get(asked)).toBe(twin.get(asked));
    }
  });

  it("nested and removed ranges of both families, with Node's block list", () => {
    const byte = () => pick(0, 1, 127, 128, 255);
    const group = () => pick("0", "1", "8000", "fffe");
    const v4 = () => some(4, byte).join(".");
    const v6 = () =>
      `${pick("1", "2001", "ffff")}:${some(2, group).join(":")}::${group()}:${group()}`;
    const range = () => pick(v4(), `${v4()}/${below(33)}`, v6(), `${v6()}/${below(129)}`);
    const familyOf = (text) => (text.includes(":") ? "ipv6" : "ipv4");
    for (let round = 0; round < 300; round++) {
      const { list, held } = changedList("ip", range);
      const twins = { ipv4: new BlockList(), ipv6: new BlockList() };
      for (const [address, prefix] of held.map((value) => value.split("/"))) {
        const family = familyOf(address);
        if (prefix) twins[family].addSubnet(address, Number(prefix), family);
        else twins[family].addAddress(address, family);
      }
      for (const client of [
        ...some(20, v4),
        ...some(20, v6),
        ...held.map((each) => each.split("/")[0]),
      ]) {
        const family = familyOf(client);
        expect(list.has(parseIp(client)), client).toBe(twins[family].check(client, family));
      }
    }
  });

  it("host names, with a scan", () => {
    const host = () => some(1 + below(3), () => pick("a", "b", "ab")).join(".");
    for (let round = 0; round < 200; round++) {
      const { list, held } = changedList("hostname", () => pick("", "*.") + host());
      for (const asked of some(20, host)) {
        const holds = (each) =>
          each === asked || (each[0] === "*" && asked.endsWith(each.slice(1)));
        expect(list.has(asked)).toBe(held.some(holds));
      }
    }
  });

  it("redirects, with a scan that ranks every match", () => {
    const host = () => pick("x.com", "a.x.com", "b.a.x.com", "ax.com");
    const path = () => `/${some(below(4), () => pick("a", "ab", "")).join("/")}`;
    let made = 0;
    const redirect = () =>
      stored(pick("", "http://", "https://") + host() + path(), `/to/${made++}`, {
        include_subdomains: random() < 0.5,
        subpath_matching: random() < 0.5,
        preserve_path_suffix: false,
      });
    for (let round = 0; round < 300; round++) {
      const { list, held } = changedList("redirect", redirect);
      for (const url of some(20, () => new URL(`${pick("http", "https")}://${host()}${path()}`))) {
        const matches = held.flatMap((value) => {
          const [source, target, , flags] = value.split("\t");
          const [, scheme = "", name, prefix] = /^(https?:)?\/*([^/]+)(.*)/.exec(source);
          const isBelow = url.pathname.startsWith(prefix.endsWith("/") ? prefix : `${prefix}/`);
          const isMatch =
            (!scheme || scheme === url.protocol) &&
            (name === url.host || (flags & 2 && url.host.endsWith(`.${name}`))) &&
            (prefix === url.pathname || (flags & 4 && isBelow));
          return isMatch
            ? { target, rank: prefix.length * 1e4 + name.length * 10 + scheme.length }
            : [];
        });
        const [best] = matches.sort((a, b) => b.rank - a.rank);
        expect(list.redirect(url.href)?.location, url.href).toBe(best?.target);
      }
    }
  });
});

describe("a redirect", () => {
  const subpaths = { subpath_matching: true };
  const query = { preserve_query_string: true };

  it.each([
    ["x.com/foo/", "https://y.com/qux/", subpaths, "/foo/bar", "https://y.com/qux/bar"],
    ["x.com/foo", "https://y.com", subpaths, "/foo/bar/", "https://y.com/bar/"],
    ["x.com/foo/", "https://y.com/qux", subpaths, "/foo/bar", "https://y.com/qux/bar"],
    ["x.com/foo", "/qux", subpaths, "/foo", "/qux"],
    ["x.com/foo", "/qux", subpaths, "/foobar", undefined],
    ["x.com/a/", "/b/", { ...subpaths, preserve_path_suffix: false }, "/a/foo", "/b/"],
    ["x.com/a/", "/b?from=a#top", subpaths, "/a/c?q=1", "/b/c?from=a#top"],
    ["x.com/a", "/b?from=a#top", query, "/a?q=1", "/b?q=1#top"],
    ["x.com/a", "/b?from=a", query, "/a", "/b?from=a"],
    [
      "X.com./café menu",
      "https://münchen.de/é",
      {},
      "/caf%c3%a9%20menu",
      "https://xn--mnchen-3ya.de/%C3%A9",
    ],
    ["x.com", "magnet:?xt=urn:btih:2bd9", {}, ".:8787/", "magnet:?xt=urn:btih:2bd9"],
    ["x.com/go", "/", subpaths, "/go//evil.example", "/evil.example"],
    ["x.com/go/", "https://y.com", subpaths, "/go/@evil.example", "https://y.com/@evil.example"],
    ["x.com/go/", "/", subpaths, "/go/%0d%0aSet-Cookie:a", "/%0D%0ASet-Cookie:a"],
  ])("from %s to %s with %j answers %s", (source, target, options, asked, location) => {
    expect(finder(stored(source, target, options))(`https://x.com${asked}`)?.location).toBe(
      location,
    );
  });

  it("matches below a source of 16 slashes, however deep the request", () => {
    const source = `x.com${"/a".repeat(16)}`;
    const found = finder(stored(source, "/b", subpaths))(`http://${source}${"/c".repeat(500)}`);
    expect(found).toEqual({ status: 301, location: `/b${"/c".repeat(500)}` });
    expect(() => stored(`${source}/`, "/b", subpaths)).toThrow("over 16 slashes");
  });

  it.each([
    ["x.com/a", "https://y.com/\r\nSet-Cookie: a=b", "control character"],
    ["x.com/a\tb", "/b", "control character"],
    ["x.com/caf\ufffd", "/b", "not UTF-8"],
    ["x.com/a", "//evil.example", "read as a host"],
    ["x.com/a", "/\\evil.example", "read as a host"],
    ["x.com/a", "/.//evil.example", "read as a host"],
    ["x.com/a", "JavaScript:alert(1)", "has a scheme"],
    ["x.com/a", "y.com/b", "must start with a scheme"],
    ["x.com/a", "localhost:8080/b", "must start with a scheme"],
    ["/a", "/b", "needs a host"],
    ["ftp://x.com/a", "/b", "neither http nor https"],
    ["x.com/a?b=c", "/b", "has a query"],
    ["x.com:8080/a", "/b", "a port"],
    ["x.com/a/*", "/b", "wildcard"],
  ])("from %j to %j is refused", (source, target, message) => {
    expect(() => stored(source, target)).toThrow(message);
  });

  const loops = (...values) =>
    values.some((value) => loopFrom([keyOf("redirect", value), value], finder(...values)));

  it("is seen to loop", () => {
    expect(loops(stored("x.com/a", "https://user@x.com/a?again#top"))).toBe(true);
    expect(loops(stored("x.com/a", "/b"), stored("http://x.com/b", "/a"))).toBe(true);
    expect(loops(stored("x.com/a", "/a/b", subpaths))).toBe(true);
    expect(loops(stored("x.com", "https://www.x.com", { include_subdomains: true }))).toBe(true);
    expect(loops(stored("x.com/a/", "/a/new/", subpaths), stored("x.com/a/new/", "/b"))).toBe(true);
  });

  it("is not taken for a loop", () => {
    expect(loops(stored("http://x.com/", "https://x.com/", subpaths))).toBe(false);
    expect(loops(stored("x.com/a", "/a/"))).toBe(false);
    expect(loops(stored("x.com/a/", "/", subpaths))).toBe(false);
    const chain = (length) => some(length, (_, n) => stored(`x.com/${n}`, `/${n + 1}`));
    expect([loops(...chain(20)), loops(...chain(21))]).toEqual([false, true]);
  });
});
