import { expect, it } from "vitest";
import {
  changesOf,
  InvalidationLog,
  MAX_INVALIDATION_LOG_LENGTH,
  marksOf,
} from "./invalidation.ts";

const at = (path) => new URL(path, "https://example.com");

it.each([
  ["POST", 303, ["=/a", "=/a/1"]],
  ["POST", 500, []],
  ["OPTIONS", 200, []],
  ["PROPFIND", 207, []],
  ["DELETE", 200, ["=/a", "=/a/1"]],
  ["DELETE", 204, ["/a", "=/a/1"]],
  ["MOVE", 201, ["/a", "/b c", "=/a/1"]],
  ["COPY", 204, ["/b c", "=/a/1"]],
])("%s answered with %d marks %j", (method, status, names) => {
  const request = {
    method,
    url: at("/a"),
    headers: new Headers({ destination: "http://example.com/b%20c/" }),
  };
  const headers = new Headers({ location: "/a/1", "content-location": "https://other.example/" });
  const marks = marksOf(changesOf(request, { status, statusText: "", headers }), 1);
  expect(marks.map(([name]) => name)).toEqual(names);
});

it("covers every spelling and query of a file, and all that is in a folder", () => {
  const log = new InvalidationLog();
  const changes = [
    { url: at("/it's.png"), isTree: false },
    { url: at("/old/"), isTree: true },
  ];
  log.merge(marksOf(changes, 10));
  const paths = ["/it%27s.png?v=2", "/old/a/b.png", "/old", "/older", "/it's.png/x", "/"];
  expect(paths.filter((path) => log.hasChanged(at(path), 10))).toEqual(paths.slice(0, 3));
  expect(log.hasChanged(at("/old/a"), 11)).toBe(false);
});

it("stays within its length, forgets no change, and spares other folders", () => {
  const log = new InvalidationLog();
  const urls = Array.from({ length: 5000 }, (_, n) => at(`/api/items/${n}`));
  for (const [time, url] of urls.entries()) log.merge(marksOf([{ url, isTree: false }], time));
  expect(JSON.stringify(log.marks).length).toBeLessThan(MAX_INVALIDATION_LOG_LENGTH);
  expect(urls.every((url, time) => log.hasChanged(url, time))).toBe(true);
  expect(log.hasChanged(at("/images/a.png"), 0)).toBe(false);
});
