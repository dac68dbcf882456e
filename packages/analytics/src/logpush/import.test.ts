import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { DAY, type EventBatch } from "../index.ts";
import { type ImportLimits, importLogpush } from "./import.ts";
import { MAX_LINE_LENGTH } from "./lines.ts";

const TIME = Date.UTC(2026, 5, 15, 10, 0, 0);
const line = (fields: object = {}) =>
  JSON.stringify({ EdgeStartTimestamp: TIME / 1000, ClientRequestURI: "/é", ...fields });

function importer() {
  const batches = new Map<string, EventBatch["events"]>();
  const target = {
    period: { since: TIME - DAY, until: TIME + DAY },
    async ingest({ id, events }: EventBatch) {
      if (batches.has(id)) return 0;
      batches.set(id, events);
      return events.length;
    },
  };
  async function* chunks(bytes: Buffer) {
    const size = Math.ceil(bytes.length / 200);
    for (let start = 0; start < bytes.length; start += size)
      yield bytes.subarray(start, start + size);
  }
  return {
    run: (file: string | Buffer, limits?: ImportLimits) =>
      importLogpush(chunks(Buffer.from(file)), target, limits),
    events: () => [...batches.values()].flat(),
  };
}

test.each([
  ["unix", `${TIME / 1000}`, TIME],
  ["unixnano", `${TIME + 123}000000`, TIME + 123],
  ["unixnano in quotes", `"${TIME + 123}456789"`, TIME + 123],
  ["rfc3339", '"2026-06-15T10:00:00Z"', TIME],
  ["rfc3339 with nanoseconds and an offset", '"2026-06-15T12:00:00.123456789+02:00"', TIME + 123],
])("reads a timestamp in %s", async (_, json, time) => {
  const { run, events } = importer();
  await run(`{"EdgeStartTimestamp":${json},"EdgeResponseStatus":200}`);
  expect(events()).toMatchObject([{ time }]);
});

test("maps Cloudflare's fields, and leaves query values behind", async () => {
  const { run, events } = importer();
  await run(
    line({
      ClientIP: "192.0.2.1",
      ClientRequestURI: "/a?key=secret",
      ClientRequestHost: "A.example:8443",
      ClientCountry: "gb",
      CacheCacheStatus: "unknown",
      EdgeResponseStatus: "200",
      EdgeResponseBytes: 12,
      OriginResponseTime: 25e6,
    }),
  );
  expect(events()).toMatchObject([
    {
      address: "192.0.2.1",
      path: "/a",
      queryNames: "key",
      host: "a.example",
      country: "GB",
      cacheStatus: "none",
      status: 200,
      bytes: 12,
      originMs: 25,
    },
  ]);
  expect(JSON.stringify(events())).not.toContain("secret");
});

test.each([
  ["a BOM, CRLF and blank lines", `\uFEFF${line()}\r\n\r\n${line()}\r\n \r\n`],
  ["gzip", gzipSync(`${line()}\n${line()}`)],
  ["gzip files joined together", Buffer.concat([gzipSync(`${line()}\n`), gzipSync(`${line()}\n`)])],
])("a file with %s is the same file", async (_, file) => {
  const { run, events } = importer();
  expect(await run(file)).toEqual({ imported: 2, duplicates: 0, rejected: 0, errors: [] });
  expect(events()).toMatchObject([{ path: "/é" }, { path: "/é" }]);
  expect(await run(`${line()}\n${line()}\n`)).toMatchObject({ imported: 0, duplicates: 2 });
});

test("a request of unknown cache status that the origin answered counts as the origin's", async () => {
  const { run, events } = importer();
  await run(line({ CacheCacheStatus: "unknown", OriginResponseStatus: 200 }));
  expect(events()).toMatchObject([{ cacheStatus: "dynamic" }]);
});

test("names UTF-16 as the cause", async () => {
  const { errors } = await importer().run(Buffer.from(`\uFEFF${line()}`, "utf16le"));
  expect(errors).toEqual([{ line: 1, message: expect.stringContaining("UTF-16") }]);
});

test("reports each bad line by its number, and keeps the others", async () => {
  const bad = {
    "Not valid JSON": "Logs for June",
    "Not a JSON object": "[1]",
    "EdgeStartTimestamp is missing": "{}",
    "must be unix, unixnano or rfc3339": line({ EdgeStartTimestamp: "06/07/2026 10:00" }),
    "EdgeResponseBytes must be a number": line({ EdgeResponseBytes: "1,234" }),
    "ClientRequestHost must be text": line({ ClientRequestHost: 5 }),
    "is this the http_requests dataset": line({ ClientRequestURI: undefined }),
    retention_days: line({ EdgeStartTimestamp: 1_600_000_000 }),
    "in the future": line({ EdgeStartTimestamp: 1e300 }),
    "Longer than": line().padEnd(MAX_LINE_LENGTH + 1),
  };
  const result = await importer().run(
    [line(), "", ...Object.values(bad), line().padEnd(MAX_LINE_LENGTH)].join("\n"),
  );
  expect(result).toMatchObject({ imported: 2, rejected: 10 });
  expect(result.errors).toEqual(
    Object.keys(bad).map((message, index) => ({
      line: index + 3,
      message: expect.stringContaining(message),
    })),
  );
});

test("after damaged gzip, the whole file counts each line once, equal batches included", async () => {
  const { run, events } = importer();
  const whole = gzipSync(`${line()}\n`.repeat(9000));
  await expect(run(whole.subarray(0, whole.length >> 1))).rejects.toThrow("gzip data is damaged");
  expect(await run(whole)).toMatchObject({
    duplicates: expect.toSatisfy((count) => count >= 2000),
  });
  expect(events()).toHaveLength(9000);
});

test("takes a file at its limits, and says where a larger one stopped", async () => {
  const file = `${line()}\n`.repeat(3);
  const bytes = Buffer.byteLength(file);
  expect(await importer().run(file, { lines: 3, bytes })).toMatchObject({ imported: 3 });
  await expect(importer().run(file, { lines: 2, bytes })).rejects.toThrow(
    "at most 2 lines. The first 2 lines",
  );
  await expect(importer().run(gzipSync(file), { lines: 3, bytes: bytes - 1 })).rejects.toThrow(
    "bytes, unzipped",
  );
});

test.each([100, 101])("of %i bad lines it counts all, and lists the first 100", async (count) => {
  const { rejected, errors } = await importer().run("?\n".repeat(count));
  expect([rejected, errors.length, errors.at(-1).line]).toEqual([count, 100, 100]);
});
