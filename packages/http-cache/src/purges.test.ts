import { expect, it } from "vitest";
import { policyOf } from "./fixtures.ts";
import { PurgeIndex } from "./purge-index.ts";
import {
  appendPurge,
  EMPTY_PURGE_LOG,
  MAX_PURGE_LOG_LENGTH,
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
});

it.each<[PurgeKind, string]>([
  ["url", "/a.css"],
  ["url", "https://example.com/p/*"],
  ["url", "ftp://example.com/a"],
  ["prefix", "/img"],
  ["prefix", "example.com/a?b"],
  ["prefix", "example.com/a/*"],
  ["host", "example.com/a"],
  ["host", "*.example.com"],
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

it("keeps a purge in force when the log overflows", () => {
  const first = purge(EMPTY_PURGE_LOG, "tag", "blog");
  const room = MAX_PURGE_LOG_LENGTH - "blog".length - 2 * 32;
  expect(purge(first, "tag", "x".repeat(room))).toMatchObject({
    everything: 0,
    purges: { length: 2 },
  });

  const overflowed = purge(first, "tag", "x".repeat(room + 1));
  expect(overflowed.purges).toHaveLength(1);
  expect([isPurged(overflowed, 0), isPurged(overflowed, first.generation)]).toEqual([true, false]);
});
