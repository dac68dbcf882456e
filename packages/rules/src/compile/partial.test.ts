import { expect, test } from "vitest";
import { Facts } from "../request/facts.ts";
import { compilePartial } from "./partial.ts";

const facts = new Facts({
  method: "GET",
  url: new URL("https://example.com/"),
  headers: new Headers(),
  ip: "192.0.2.1",
  time: 0,
});
const [YES, NO, UNKNOWN] = [
  '(http.request.method eq "GET")',
  'lower(http.host) in {"a" "b"}',
  "ip.src eq 192.0.2.1",
];

test.each([
  [`${YES} and not ${NO}`, true],
  [`${NO} and ${UNKNOWN}`, false],
  [`${YES} and ${UNKNOWN}`, undefined],
  [`${UNKNOWN} or ${YES}`, true],
  [`${UNKNOWN} or ${NO}`, undefined],
  [`not (${UNKNOWN})`, undefined],
  [`not ((${UNKNOWN}) and ${NO})`, true],
  [`${YES} xor ${UNKNOWN}`, undefined],
  [`${YES} xor ${YES}`, false],
  ['any(http.request.headers.names[*] eq "a") or http.host eq "example.com"', true],
])("%s is %s", (source, expected) => {
  expect(compilePartial(source)(facts, (field) => field !== "ip.src")).toBe(expected);
});
