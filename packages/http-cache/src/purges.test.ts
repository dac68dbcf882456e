import { expect, it } from "vitest";
import { policyOf } from "./fixtures.ts";
import { MAX_FINGERPRINTS } from "./purge-archive.ts";
import { PurgeIndex } from "./purge-index.ts";
import {
  appendPurge,
  EMPTY_PURGE_LOG,
  MAX_RECENT_LENGTH,
  type PurgeKind,
  type PurgeLog,
  purgeTarget,
} from "./purges.ts";

const policy = policyOf({ settings: { ignoredParameters: ["utm_*"] } });
const ENTRY = { urls: ["https://example.com/img/caf%c3%a9.png?v=1"], tags: ["blog"] };

function purge(log: PurgeLog, kind: PurgeKind, text: string): PurgeLog {
  const target = purgeTarget(kind, text);
  if (!target) throw new Error(`Not a ${kind}: ${text}`);
  return appendPurge(log, [target], 1000);
}

const isPurged = (log: PurgeLog, generation: number) =>
  new PurgeIndex(log).isPurged(policy, { ...ENTRY, generation });

it.each<[PurgeKind, string, boolean]>([
  ["url", "http://EXAMPLE.com:8080/img/café.png?v=1#top", true],
  ["url", " https://example.com/%69mg/caf%C3%A9.png?utm_source=a&v=1\r\n", true],
  ["url", "https://example.com/img/café.png", false],
  ["prefix", "example.com/img", true],
  ["prefix", "https://example.com/", true],
  ["prefix", "example.co", false],
  ["prefix", "example.com/images", false],
  ["host", "Example.com:443", true],
  ["host", "www.example.com", false],
  ["tag", "BLOG", true],
  ["tag", "blo", false],
])("a purge by %s of %j applies: %s", (kind, text, applies) => {
  const log = purge(EMPTY_PURGE_LOG, kind, text);
  expect(isPurged(log, 0)).toBe(applies);
  expect(isPurged(purge(log, "tag", "unrelated"), log.generation)).toBe(false);

  const archived = purge(log, "tag", "x".repeat(MAX_RECENT_LENGTH));
  expect([archived.purges, isPurged(archived, 0)]).toEqual([[], applies]);
  expect(isPurged(purge(archived, "tag", "unrelated"), archived.generation)).toBe(false);
});

it.each<[PurgeKind, string]>([
  ["url", "/a.css"],
  ["url", "https://example.com/p/*"],
  ["url", "https://example.com/p/*.jpg"],
  ["url", "https://example.com/a\nhttps://example.com/b"],
  ["url", "https://example.com/a, https://example.com/b"],
  ["prefix", "example.com/*/img"],
  ["host", "a.example.com\nb.example.com"],
  ["url", "ftp://example.com/a"],
  ["prefix", "/img"],
  ["prefix", "example.com/a?b"],
  ["prefix", "example.com/a/*"],
  ["host", "example.com/a"],
  ["host", "*.example.com"],
  ["host", "a.example.com,b.example.com"],
  ["host", ""],
  ["tag", "a,b"],
  ["tag", " "],
])("refuses the %s %j", (kind, text) => {
  expect(purgeTarget(kind, text)).toBeUndefined();
});

it("forgets the purges that purging everything covers, and repeated ones", () => {
  const log = purge(purge(EMPTY_PURGE_LOG, "tag", "a"), "tag", "a");
  expect(log.purges).toEqual([{ kind: "tag", value: "a", generation: 1001 }]);
  const cleared = appendPurge(log, "everything", 0);
  expect(cleared.purges).toEqual([]);
  expect([isPurged(cleared, log.generation), isPurged(cleared, cleared.generation)]).toEqual([
    true,
    false,
  ]);
});

function purgeUrls(count: number, urlOf: (index: number) => string, log = EMPTY_PURGE_LOG) {
  const batches = Array.from({ length: count / 1000 }, (_, batch) =>
    Array.from({ length: 1000 }, (_, index) => purgeTarget("url", urlOf(batch * 1000 + index))),
  );
  return batches.reduce((before, targets) => appendPurge(before, targets, 0), log);
}

it.each(["/posts/", "/?p="])("purges 30,000 URLs like %s1 and no other", (start) => {
  const urlOf = (index: number) => `https://example.com${start}${index}`;
  const log = purgeUrls(30_000, urlOf);
  const index = new PurgeIndex(log);
  const purged = Array.from({ length: 600 }, (_, step) => step * 100).filter((each) =>
    index.isPurged(policy, { generation: 0, urls: [urlOf(each)], tags: [] }),
  );
  expect([purged.length, purged.at(-1)]).toEqual([300, 29_900]);
  expect(JSON.stringify(log).length).toBeLessThan(330_000);
});

it("keeps a purge in force when the archive overflows", () => {
  const first = purge(EMPTY_PURGE_LOG, "tag", "blog");
  const log = purgeUrls(
    MAX_FINGERPRINTS + 10_000,
    (index) => `https://example.com/${index}`,
    first,
  );
  expect(JSON.stringify(log).length).toBeLessThan(1_200_000);
  expect([isPurged(log, 0), isPurged(log, log.everything)]).toEqual([true, false]);
  expect(log.everything).toBeLessThan(first.generation + 20);
});
