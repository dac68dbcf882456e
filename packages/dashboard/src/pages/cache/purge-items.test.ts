import { expect, test } from "vitest";
import { purgeItems } from "./purge-items.ts";

const HOSTS = ["example.com", "www.example.com"];

test("a path is purged on each of the site's hosts, and a URL on its own", () => {
  expect(
    purgeItems("files", "\uFEFF/my a,b.css\r\n\r\nHTTP://old.example/b\nExample.com/c", HOSTS),
  ).toEqual([
    "https://example.com/my a,b.css",
    "https://www.example.com/my a,b.css",
    "https://old.example/b",
    "https://Example.com/c",
  ]);
  expect(purgeItems("files", "//example.com/load.php?modules=a.ui,b", HOSTS)).toEqual([
    "https://example.com/load.php?modules=a.ui,b",
  ]);
  expect(purgeItems("prefixes", "/cloth/", HOSTS)).toEqual([
    "example.com/cloth/",
    "www.example.com/cloth/",
  ]);
});

test.each([
  ["files", "/a.css, b.css", "its own line"],
  ["files", "/a.css /b.css", "its own line"],
  ["hosts", "example.com, www.example.com", "its own line"],
  ["files", "/a.css,b.css", "its own line"],
  ["files", "/a.css b.css", "its own line"],
  ["files", "//photos/a.jpg", "Start it with /"],
  ["hosts", "cloth/", "is no host"],
  ["hosts", "a,b", "is no host"],
  ["tags", " \n", "Name something"],
  ["files", "a.css", "Start it with /"],
  ["prefixes", "cloth/", "Start it with /"],
])("refuses %s that could match nothing: %s", (kind, line, advice) => {
  expect(() => purgeItems(kind, line, HOSTS)).toThrow(advice);
});
