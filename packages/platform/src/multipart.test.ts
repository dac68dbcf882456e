import { expect, it } from "vitest";
import { boundaryOf, partsOf } from "./multipart.ts";

const parts = (body: string) => [...partsOf(new TextEncoder().encode(body), "b")];
const contents = (body: string) =>
  parts(body)
    .map((part) => new TextDecoder().decode(part.content))
    .filter(Boolean);

it.each([
  ["by the book", "--b\r\nA: 1\r\n\r\none\r\n--b\r\n\r\ntwo\r\n\r\n-b\r\n--b--\r\n"],
  ["with bare line feeds and a preamble", "hello\n\n--b\nA: 1\n\none\n--b\n\ntwo\r\n\r\n-b\n--b--"],
  ["without its last boundary", "--b\r\nA: 1\r\n\r\none\r\n--b\r\n\r\ntwo\r\n\r\n-b"],
])("finds the parts of a form %s", (_, body) => {
  expect(contents(body)).toEqual(["one", "two\r\n\r\n-b"]);
});

it("takes a line that only starts like a delimiter for content", () => {
  expect(contents("--b\r\n\r\none\r\n--bc\r\n--b-\r\n--b--")).toEqual(["one\r\n--bc\r\n--b-"]);
});

it("is certain only of a delimiter alone between two CRLFs", () => {
  const body = "--b\r\n\r\n1\n--b\r\n\r\n2\r\n--b\n\n3\r\n--b \r\n\r\n4\r\n--b\r\n\r\n5";
  expect(parts(body).map((part) => part.isCertain)).toEqual([true, false, false, false, true]);
});

it("reads the boundary, quoted or bare", () => {
  expect(boundaryOf('Multipart/Form-Data; charset=utf-8; Boundary="a b"')).toBe("a b");
  expect(boundaryOf("multipart/mixed;boundary=x; charset=utf-8")).toBe("x");
  expect(boundaryOf("text/plain; boundary=x")).toBeUndefined();
});
