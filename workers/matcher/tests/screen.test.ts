import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync, zstdCompressSync } from "node:zlib";
import { startOrigin, startSelvedge, type TestOrigin, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { blank, bmpOf, picture } from "./pictures.ts";

const MAX_SCREENED_BYTES = 20_000_000;
const PATIENCE = { timeout: 30_000, interval: 200 };

const FORM = { "content-type": "multipart/form-data; boundary=b" };

const banned = await picture(1).resize(200).jpeg({ quality: 60 }).toBuffer();
const harmless = await picture(2).png().toBuffer();
const files: Record<string, Buffer> = { "/banned.jpg": banned, "/harmless.png": harmless };

let origin: TestOrigin;
let edge: TestSelvedge;
let uploads = 0;
/** What the origin got of the last upload, and whether that was all. */
let received = { body: Buffer.alloc(0), isWhole: false };

beforeAll(async () => {
  origin = await startOrigin(async (request, response) => {
    if (request.url === "/moved") {
      response.writeHead(302, { location: "/banned.jpg" }).end();
      return;
    }
    const file = files[request.url ?? ""];
    if (!file) {
      uploads++;
      response.setHeader("content-type", "text/plain");
      if (request.url === "/private") return void response.writeHead(401).end("Sign in");
      const chunks: Buffer[] = [];
      request.on("data", (chunk) => chunks.push(chunk));
      request.on("close", () => {
        received = { body: Buffer.concat(chunks), isWhole: request.complete };
        response.end(`${request.headers["content-length"]} ${received.body.length}`);
      });
      return;
    }
    response.setHeader("content-type", "image/jpeg").setHeader("cache-control", "max-age=600");
    response.end(file);
  });
  edge = await startSelvedge({ origin: origin.url, processes: ["matcher", "images", "analytics"] });
  await edge.api("PUT", "Z/hash_lists/banned", {});
  await edge.api(
    "POST",
    "Z/hash_lists/banned/images?label=stolen",
    await picture(1).png().toBuffer(),
  );
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

async function configure(value: Record<string, unknown>) {
  const body = { value: { list: "banned", ...value } };
  expect((await edge.api("PATCH", "Z/settings/image_screening", body)).status).toBe(200);
}

async function send(path: string, init?: RequestInit) {
  const response = await fetch(edge.url + path, init);
  const { status, headers } = response;
  return { status, headers, body: Buffer.from(await response.arrayBuffer()) };
}

const upload = (body: BodyInit, path = "/upload", headers = {}) =>
  send(path, { method: "POST", body, headers });

function formOf(...parts: Buffer[]): FormData {
  const form = new FormData();
  form.set("caption", "holiday");
  for (const part of parts) form.append("file", new Blob([part], { type: "text/plain" }), "a.txt");
  return form;
}

async function eventsAt(path: string) {
  const query = new URLSearchParams({ since: "-1h", filter: `path=${path}` });
  return (await edge.api("GET", `Z/analytics/firewall/events?${query}`)).result.rows;
}

it("a mode needs a list that exists, and a list in use cannot be deleted", async () => {
  for (const value of [{ mode: "log" }, { mode: "block", list: "baned" }]) {
    expect((await edge.api("PATCH", "Z/settings/image_screening", { value })).status).toBe(400);
  }
  await configure({ mode: "log" });
  expect((await edge.api("DELETE", "Z/hash_lists/banned")).status).toBe(409);
});

it("log mode passes images whole, and records their matches", async () => {
  await configure({ mode: "log" });
  expect((await upload(banned, "/logged")).body.toString()).toBe(
    `${banned.length} ${banned.length}`,
  );
  expect((await send("/banned.jpg")).body).toEqual(banned);
  const event = { action: "log", source: "hashList", ruleId: "banned", matchLabel: "stolen" };
  await expect
    .poll(() => eventsAt("/logged"), PATIENCE)
    .toMatchObject([{ ...event, matchDirection: "upload" }]);
  await expect
    .poll(() => eventsAt("/banned.jpg"), PATIENCE)
    .toMatchObject([{ ...event, matchDirection: "response" }]);

  const long = formOf(Buffer.alloc(MAX_SCREENED_BYTES), banned, Buffer.alloc(1_000_000));
  expect((await upload(long, "/long")).body.toString()).toMatch(/^(\d+) \1$/);
  await expect.poll(() => eventsAt("/long"), PATIENCE).toMatchObject([event]);
});

describe("block mode", () => {
  beforeAll(() => configure({ mode: "block" }));

  it("keeps a listed image from the origin, however it is sent", async () => {
    const before = uploads;
    const replies = [
      await upload(banned, "/blocked"),
      await upload(formOf(harmless, banned.subarray(0, 20), banned)),
      await upload(gzipSync(banned), "/upload", { "content-encoding": "gzip" }),
      await upload(brotliCompressSync(banned), "/upload", { "content-encoding": "br" }),
      await upload(Buffer.concat([Buffer.from("--b\n\n"), banned]), "/upload", FORM),
      await upload(banned, "/upload", FORM),
    ];
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403, 403]);
    expect(uploads).toBe(before);
    await expect.poll(() => eventsAt("/blocked"), PATIENCE).toMatchObject([{ action: "block" }]);
  });

  it("sees through an edit, and names it in the event", async () => {
    const edited = await picture(1).flop().extend(20).jpeg().toBuffer();
    expect((await upload(edited, "/edited")).status).toBe(403);
    await expect
      .poll(() => eventsAt("/edited"), PATIENCE)
      .toMatchObject([{ description: "Known image, edited: border, mirror" }]);
  });

  it("sees HEIC, TIFF and BMP", async () => {
    const heic = readFileSync(
      new URL("../../../packages/image-pipeline/tests/samples/scene.heic", import.meta.url),
    );
    expect((await upload(heic)).status).toBe(200);
    await edge.api("POST", "Z/hash_lists/banned/images", heic);
    // With another SHA-256, so that the verdict above is not reused.
    const copy = Buffer.concat([heic, Buffer.from("\0\0\0\x08free")]);
    for (const file of [copy, await picture(1).tiff().toBuffer(), await bmpOf(picture(1))]) {
      expect([(await upload(file)).status, (await upload(formOf(file))).status]).toEqual([
        403, 403,
      ]);
    }
    for (const file of [await picture(2).tiff().toBuffer(), await bmpOf(picture(2))]) {
      expect((await upload(file)).status).toBe(200);
    }
  });

  it("passes a form of any length whole, unless it holds a listed image", async () => {
    const video = Buffer.alloc(MAX_SCREENED_BYTES + 5_000_000, "frame\r\n--");
    const form = new Response(formOf(harmless, video, harmless));
    const [type, bytes] = [form.headers.get("content-type"), await form.bytes()];
    const reply = await upload(bytes, "/upload", { "content-type": type });
    expect(reply.body.toString()).toBe(`${bytes.length} ${bytes.length}`);
    expect(received.body.equals(bytes)).toBe(true);
    expect((await upload(formOf(video), "/private")).status).toBe(401);

    // Cleared images flow on too, although another begins at once.
    const large = Buffer.concat([harmless], 7_000_000);
    for (const before of [[video], [large, large]]) {
      received.isWhole = true;
      const listed = Buffer.concat([banned], 3_000_000);
      expect((await upload(formOf(...before, listed, video))).status).toBe(403);
      await expect.poll(() => received.isWhole, PATIENCE).toBe(false);
      expect(received.body.includes(banned.subarray(-100))).toBe(false);
    }
  });

  it("withholds a listed image, also from the cache, in part or cropped", async () => {
    const replies = [
      await send("/banned.jpg"),
      await send("/banned.jpg", { headers: { range: "bytes=100-" } }),
      await send("/_edge/image/width=40,height=100,fit=cover/banned.jpg"),
      await send("/_edge/image/width=150/moved"),
      await send(`/_edge/image/width=40,height=100,fit=cover/${origin.url}/banned.jpg`),
      await send(`/_edge/image/width=40,height=100,fit=cover/https${edge.url.slice(4)}/banned.jpg`),
    ];
    expect(replies.map(({ status }) => status)).toEqual(Array(6).fill(403));
  });

  it("leaves everything else as it was", async () => {
    const served = await send("/harmless.png");
    expect(served.body).toEqual(harmless);
    expect(served.headers.get("content-length")).toBe(String(harmless.length));
    const part = await send("/harmless.png", { headers: { range: "bytes=100-" } });
    expect([part.status, part.body]).toEqual([206, harmless.subarray(100)]);
    expect((await send("/_edge/image/width=40/harmless.png")).status).toBe(200);
    const packed = { "content-encoding": "zstd", "content-type": "application/json" };
    expect((await upload(zstdCompressSync("{}"), "/upload", packed)).status).toBe(200);
    for (const body of [
      harmless,
      await blank().png().toBuffer(),
      Buffer.alloc(MAX_SCREENED_BYTES + 1),
    ]) {
      expect((await upload(body)).body.toString()).toBe(`${body.length} ${body.length}`);
    }
  });

  it("makes large uploads take turns rather than pass unchecked", async () => {
    const large = Buffer.concat([banned], 7_000_000);
    const replies = await Promise.all([1, 2, 3, 4].map(() => upload(large)));
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  });

  it("checks only the directions that are on", async () => {
    await configure({ mode: "block", uploads: false });
    expect([(await upload(banned)).status, (await send("/banned.jpg")).status]).toEqual([200, 403]);
    await configure({ mode: "block", responses: false });
    expect([(await upload(banned)).status, (await send("/banned.jpg")).status]).toEqual([403, 200]);
  });

  it("refuses an image that it cannot check, unless told to let it pass", async () => {
    await configure({ mode: "block" });
    const zstdJpeg = { "content-encoding": "zstd", "content-type": "image/jpeg" };
    const padded = (length: number) => Buffer.concat([harmless], length);
    expect((await upload(padded(MAX_SCREENED_BYTES))).status).toBe(200);
    expect((await upload(padded(MAX_SCREENED_BYTES + 1))).status).toBe(503);
    expect((await upload(formOf(...Array(100).fill(harmless)))).status).toBe(200);
    const unchecked = async () => [
      (await upload(formOf(...Array(101).fill(harmless)))).status,
      (await upload(formOf(padded(MAX_SCREENED_BYTES + 1)))).status,
      (await upload(formOf(harmless.subarray(0, 30)))).status,
      (await upload(zstdCompressSync(banned), "/upload", zstdJpeg)).status,
    ];
    expect(await unchecked()).toEqual([503, 503, 503, 503]);
    await configure({ mode: "block", fail_closed: false });
    expect(await unchecked()).toEqual([200, 200, 200, 200]);
  });

  it("never takes a matcher that is down for a miss", async () => {
    await edge.processes.matcher.stop();
    const unseen = await picture(3).jpeg().toBuffer();
    await configure({ mode: "block" });
    expect((await upload(unseen)).status).toBe(503);
    expect((await upload(formOf(Buffer.from("no image")))).status).toBe(200);
    await configure({ mode: "block", fail_closed: false });
    expect((await upload(unseen, "/outage")).status).toBe(200);
    await expect
      .poll(() => eventsAt("/outage"), PATIENCE)
      .toMatchObject([{ action: "log", description: expect.stringMatching(/^Not checked/) }]);
  });
});
