import { expect, it } from "vitest";
import { relocateHeaders } from "./relocate.ts";

function relocated(base, name, value, site = "https://www.example.com") {
  const headers = new Headers({ [name]: value });
  relocateHeaders(headers, { base: new URL(base), site: new URL(site) });
  return headers.get(name);
}

const HOST = "https://shop.host.example";
const FOLDER = "https://shop.host.example/app";

it.each([
  [HOST, `${HOST}/a?b#c`, "https://www.example.com/a?b#c"],
  [HOST, "//shop.host.example/a", "https://www.example.com/a"],
  [HOST, "/a", "/a"],
  [HOST, "https://other.example/a", "https://other.example/a"],
  [FOLDER, "/app/a", "https://www.example.com/a"],
  [FOLDER, `${FOLDER}`, "https://www.example.com/"],
  [FOLDER, `${HOST}/apple`, `${HOST}/apple`],
  ["http://www.example.com", "https://www.example.com/a", "https://www.example.com/a"],
])("from %s, sends a visitor bound for %s to %s", (base, location, expected) => {
  expect(relocated(base, "location", location)).toBe(expected);
  expect(relocated(base, "content-location", location)).toBe(expected);
  expect(relocated(base, "refresh", `5; url=${location}`)).toBe(`5; url=${expected}`);
  expect(relocated(base, "refresh", `0;URL='${location}'`)).toBe(`0;URL='${expected}'`);
});

it("leaves a Refresh that names no URL", () => {
  expect(relocated(HOST, "refresh", "30")).toBe("30");
});

it.each([
  [HOST, "a=1; Domain=shop.host.example; Secure", "a=1; Secure"],
  [HOST, "a=1;domain=.HOST.example", "a=1"],
  [HOST, "a=1; Domain=example.com", "a=1; Domain=example.com"],
  [HOST, "a=1; Domain=other.example", "a=1; Domain=other.example"],
  ["https://origin.example.com", "a=1; Domain=example.com", "a=1; Domain=example.com"],
  [HOST, "domain=host.example; Path=/app", "domain=host.example; Path=/app"],
  [FOLDER, "a=1; Path=/app; HttpOnly", "a=1; Path=/; HttpOnly"],
  [FOLDER, "a=1; path=/app/cart", "a=1; path=/cart"],
  [FOLDER, "a=1; Path=/apple", "a=1; Path=/apple"],
  [HOST, "a=1; Path=", "a=1; Path="],
])("from %s, gives the cookie %s as %s", (base, cookie, expected) => {
  expect(relocated(base, "set-cookie", cookie)).toBe(expected);
});
