import { describe, expect, it } from "vitest";
import { splitImageUrl } from "./url.ts";

const split = (path: string) => splitImageUrl(new URL(`https://site.test${path}`));

describe("splitImageUrl", () => {
  it.each([
    ["/cdn-cgi/image/w=1/a/b.jpg", "https://site.test/a/b.jpg"],
    ["/_edge/image/w=1//a%20b.jpg?v=2", "https://site.test/a%20b.jpg?v=2"],
    ["/cdn-cgi/image/fastly/w=1/a.jpg", "https://site.test/a.jpg"],
    ["/cdn-cgi/image/w=1/https://cdn.test/a.jpg?v=2", "https://cdn.test/a.jpg?v=2"],
    ["/cdn-cgi/image/w=1/https:/cdn.test/a.jpg", "https://cdn.test/a.jpg"],
    [
      "/cdn-cgi/image/w=1/https%3A%2F%2Fcdn.test%2Fa.jpg%3Fu%3D1?v=2",
      "https://cdn.test/a.jpg?u=1&v=2",
    ],
    ["/cdn-cgi/image/w=1/%2Fa%2Fb%2520c.jpg%3Fv%3D2", "https://site.test/a/b%20c.jpg?v=2"],
    ["/cdn-cgi/image/w=1/a.jpg%3Fv%3D2", "https://site.test/a.jpg?v=2"],
    ["/cdn-cgi/image/w=1/why%3F.jpg", "https://site.test/why%3F.jpg"],
    ["/cdn-cgi/image/w=1/o/a%2Fb.jpg", "https://site.test/o/a%2Fb.jpg"],
    ["/cdn-cgi/image/w=1/%2F%2Fcdn.test%2Fa.jpg", "https://site.test/cdn.test/a.jpg"],
    ["/cdn-cgi/image/w=1///cdn.test/a.jpg", "https://site.test/cdn.test/a.jpg"],
    ["/cdn-cgi/image/w=1/@cdn.test/a.jpg", "https://site.test/@cdn.test/a.jpg"],
    ["/cdn-cgi/image/w=1/file:///a.jpg", "https://site.test/file:///a.jpg"],
  ])("finds the source of %s", (path, source) => {
    expect(split(path)).toEqual({ options: "w=1", source: new URL(source) });
  });

  it("keeps a slash inside parentheses with the options", () => {
    expect(split("/_edge/image/draw=((url=/logo.png))/a.jpg")?.options).toBe(
      "draw=((url=/logo.png))",
    );
  });

  it("leaves other paths alone", () => {
    expect(split("/cdn-cgi/images/w=1/a.jpg")).toBeUndefined();
  });

  it.each([
    ["/cdn-cgi/image/w=1", 9401],
    ["/cdn-cgi/image/w=1/", 9401],
    ["/cdn-cgi/image/w=1/https://[/a.jpg", 9419],
    ["/cdn-cgi/image/w=1/https://site.test@cdn.test/a.jpg", 9419],
  ])("refuses %s", (path, code) => {
    expect(() => split(path)).toThrow(expect.objectContaining({ code }));
  });
});
