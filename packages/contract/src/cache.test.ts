import { DEFAULT_CACHE_SETTINGS, PurgeIndex } from "@selvedge/http-cache";
import { expect, it } from "vitest";
import { developmentMode, purgeLog } from "./cache.ts";
import { decodeDocument } from "./documents.ts";
import { ZoneSnapshot } from "./snapshot.ts";

it.each([
  [179, "on"],
  [180, "off"],
])("has development mode, %d minutes after it was turned on, %s", (minutes, value) => {
  const modifiedAt = Date.now() - minutes * 60_000;
  const stored = { name: developmentMode.name, version: 1, revision: 1, modifiedAt, json: '"on"' };
  const zone = new ZoneSnapshot({ revision: 1, documents: [stored] });
  expect([zone.read(developmentMode), decodeDocument(developmentMode, stored)]).toEqual([
    value,
    value,
  ]);
});

it("keeps the purges of a version 1 log in force", () => {
  const json =
    '{"generation":9,"everything":5,"purges":[{"kind":"tag","value":"a","generation":9}]}';
  const stored = { name: purgeLog.name, version: 1, revision: 1, modifiedAt: 0, json };
  const index = new PurgeIndex(decodeDocument(purgeLog, stored));
  const isPurged = (generation, tag) =>
    index.isPurged(
      { settings: DEFAULT_CACHE_SETTINGS, overrides: {} },
      { generation, urls: [], tags: [tag] },
    );
  expect([isPurged(4, "b"), isPurged(6, "a"), isPurged(6, "b")]).toEqual([true, true, false]);
});
