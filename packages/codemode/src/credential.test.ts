import { expect, test } from "vitest";
import { redact } from "./credential.ts";

const SECRET = 'key/a+b c&"é=';

test.each([
  SECRET,
  encodeURIComponent(SECRET),
  encodeURIComponent(SECRET).toLowerCase(),
  encodeURIComponent(encodeURIComponent(SECRET)),
  encodeURI(SECRET),
  new URLSearchParams({ v: SECRET }).toString().slice(2),
  String.raw`key\/a\u002Bb c\u0026\"\u00e9=`,
  String.raw`key\\/a\\u002bb c&\\\"é=`,
  "key&#x2F;a&#43;b c&amp;&quot;&eacute;=",
])("a secret written as %s is blanked out", (spelling) => {
  expect(redact(`(${spelling})`, [SECRET])).toBe("([redacted])");
});

test("other text is left alone, as is a secret of under eight characters", () => {
  const text = "a.b.c.d.e aXbXcXdXe 1234567 abcdefgh";
  expect(redact(text, ["a.b.c.d.e", "1234567", "abcdefgh", ""])).toBe(
    "[redacted] aXbXcXdXe 1234567 [redacted]",
  );
});
