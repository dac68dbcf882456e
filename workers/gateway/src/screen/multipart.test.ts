import { expect, it } from "vitest";
import { boundaryOf, partsOf } from "./multipart.ts";

const contents = (body: string) =>
  Array.from(partsOf(new TextEncoder().encode(body), "b"), (part) =>
    new TextDecoder().decode(part).trim(),
  );

it.each([
  ["by the book", "--b\r\nA: 1\r\n\r\none\r\n--b\r\n\r\ntwo\r\n\r\n-b\r\n--b--\r\n"],
  ["with bare line feeds and a preamble", "hello\n\n--b\nA: 1\n\none\n--b\n\ntwo\r\n\r\n-b\n--b--"],
  ["without its last boundary", "--b\r\nA: 1\r\n\r\none\r\n--b\r\n\r\ntwo\r\n\r\n-b"],
])("finds the parts of a form %s", (_, body) => {
  expect(contents(body)).toEqual(["one", "two\r\n\r\n-b"]);
});

it("reads the boundary, quoted or bare", () => {
  expect(boundaryOf('Multipart/Form-Data; charset=utf-8; Boundary="a b"')).toBe("a b");
  expect(boundaryOf("multipart/mixed;boundary=x; charset=utf-8")).toBe("x");
  expect(boundaryOf("text/plain; boundary=x")).toBeUndefined();
});
