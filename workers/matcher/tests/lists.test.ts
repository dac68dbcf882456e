import { once } from "node:events";
import { request } from "node:http";
import { MAX_LISTS } from "@selvedge/contract/matcher";
import { toHex } from "@selvedge/hash-match";
import { uniformHashes } from "@selvedge/hash-match/samples";
import { MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { seededRandom, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { blank, picture } from "./pictures.ts";

let edge: TestSelvedge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["matcher", "images"] });
});
afterAll(() => edge.stop());

const random = seededRandom(1);
const randomHash = () => toHex(uniformHashes(1, random));
/** A hash of zeros, but for its first bytes. */
const hashOf = (...bytes: number[]) => toHex(Uint8Array.from(bytes)).padEnd(288, "0");

let made = 0;
async function newList(settings = {}): Promise<string> {
  const path = `Z/hash_lists/list-${made++}`;
  expect((await edge.api("PUT", path, settings)).status).toBe(200);
  return path;
}

async function match(list: string, hashes: string[], threshold?: number) {
  return (await edge.api("POST", `${list}/match`, { hashes, threshold })).result;
}

describe("a list", () => {
  it("keeps its hashes and other settings when one is changed", async () => {
    const list = await newList({ description: "banned" });
    await edge.api("POST", `${list}/hashes`, randomHash());
    const { result } = await edge.api("PUT", list, { threshold: 100 });
    expect(result).toMatchObject({ description: "banned", threshold: 100, count: 1 });
    expect((await edge.api("GET", "Z/hash_lists")).result).toContainEqual(result);
  });

  it("takes one of several writes that name the same ETag", async () => {
    const list = await newList();
    const headers = { "if-match": (await edge.api("GET", list)).headers.get("etag") };
    const put = (threshold: number) => edge.api("PUT", list, { threshold }, { headers });
    const replies = await Promise.all([1, 2, 3].map(put));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412]);
    expect((await edge.api("DELETE", list, undefined, { headers })).status).toBe(412);
  });

  it("is gone once deleted, and starts empty when made again", async () => {
    const [list, hash] = [await newList(), randomHash()];
    await edge.api("POST", `${list}/hashes`, hash);
    expect((await edge.api("DELETE", list)).status).toBe(200);
    for (const [method, path, body] of [
      ["GET", list],
      ["DELETE", list],
      ["GET", `${list}/hashes`],
      ["POST", `${list}/hashes`, hash],
      ["POST", `${list}/match`, { hashes: [hash] }],
    ] as const) {
      expect((await edge.api(method, path, body)).status).toBe(404);
    }
    await edge.api("PUT", list, {});
    expect(await match(list, [hash])).toEqual([null]);
  });

  it("can be matched with the read scope, but not exported or changed", async () => {
    const list = await newList();
    const token = await edge.createToken("hash_lists:read");
    const status = async (method: string, path: string, body?: unknown) =>
      (await edge.api(method, list + path, body, { token })).status;
    expect(await status("POST", "/match", { hashes: [randomHash()] })).toBe(200);
    expect(await status("GET", "/hashes")).toBe(403);
    expect(await status("POST", "/hashes", randomHash())).toBe(403);
  });
});

describe("matching", () => {
  it("includes the threshold, which is the query's, else the list's, else 220", async () => {
    const list = await newList();
    await edge.api("POST", `${list}/hashes`, `${hashOf()} zero`);
    expect(await match(list, [hashOf(220), hashOf(220, 1)])).toEqual([
      { label: "zero", distance: 220, squared_distance: 48_400 },
      null,
    ]);
    expect(await match(list, ["FF".repeat(144)], 3060)).toMatchObject([{ distance: 3060 }]);
    await edge.api("PUT", list, { threshold: 5 });
    expect(await match(list, [hashOf(3, 4), hashOf(6)])).toMatchObject([{ distance: 5 }, null]);
    expect(await match(list, [hashOf(1)], 0)).toEqual([null]);
  });

  it("gives a tie to the earliest added, and to the next once that is removed", async () => {
    const list = await newList();
    const lines = [`${hashOf(30)} first`, `${hashOf(10)} second`, hashOf(20, 10)];
    await edge.api("POST", `${list}/hashes`, lines.join("\n"));
    const winner = async () => (await match(list, [hashOf(20)]))[0].label;
    const remove = async (body: unknown) =>
      (await edge.api("DELETE", `${list}/hashes`, body)).result;
    expect(await winner()).toBe("first");
    expect(await remove({ hashes: [hashOf(30), hashOf(30), hashOf(99)] })).toEqual({ removed: 1 });
    expect(await winner()).toBe("second");
    expect(await remove({ labels: ["second"] })).toEqual({ removed: 1 });
    await edge.api("POST", `${list}/hashes`, lines[0]);
    expect(await winner()).toBeNull();
    expect((await edge.api("GET", `${list}/hashes`)).body).toBe(`${lines[2]}\n${lines[0]}\n`);
  });

  it("names what is wrong with a query, and takes a batch up to the limit", async () => {
    const list = await newList();
    const send = (body: unknown) => edge.api("POST", `${list}/match`, body);
    const cause = async (body: unknown) => (await send(body)).body.errors[0].message;
    const batch = (length: number) => ({ hashes: Array(length).fill("00 ".repeat(144)) });
    expect(await cause({ hashes: [hashOf(), "abc"] })).toMatch(/hashes\[1\].*found 3/);
    expect(await cause({ hashes: [], threshold: 3061 })).toMatch(/threshold/);
    expect(await cause(batch(4097))).toMatch(/4096/);
    expect((await send(batch(4096))).result).toHaveLength(4096);
    expect((await send(batch(0))).result).toEqual([]);
  });
});

describe("an import", () => {
  it("says what it stored before a bad line, and is safe to repeat", async () => {
    const list = await newList();
    const lines = Array.from(
      { length: 9000 },
      (_, at) => `${randomHash()} ${"é".repeat(250)}${at}`,
    );
    const bad = await edge.api("POST", `${list}/hashes`, lines.with(4999, "oops").join("\r\n"));
    expect(bad.status).toBe(400);
    expect(bad.body.errors[0].message).toMatch(/^Line 5000: expected 288 hex digits/);
    expect(bad.result).toEqual({ added: 4999, duplicates: 0, lines: 4999 });

    const mended = await edge.api("POST", `${list}/hashes`, [...lines, lines[8999]].join("\n"));
    expect(mended.result).toEqual({ added: 4001, duplicates: 5000, lines: 9001 });
    expect((await edge.api("GET", `${list}/hashes`)).body).toBe(`${lines.join("\n")}\n`);
  });

  it("stores each hash once when several run together", async () => {
    const list = await newList();
    const text = Array.from({ length: 500 }, randomHash).join("\n");
    const replies = await Promise.all(
      [1, 2, 3].map(() => edge.api("POST", `${list}/hashes`, text)),
    );
    expect(replies.map(({ result }) => result.added).sort()).toEqual([0, 0, 500]);
  });
});

describe("an image", () => {
  it("is recognised in every format, at another size", async () => {
    const list = await newList();
    const added = await edge.api(
      "POST",
      `${list}/images?label=cat`,
      await picture(1).png().toBuffer(),
    );
    expect(await match(list, [added.result.hash], 0)).toMatchObject([{ label: "cat" }]);
    for (const format of ["jpeg", "webp", "avif", "gif"] as const) {
      const copy = await picture(1).resize(120).toFormat(format).toBuffer();
      expect((await edge.api("POST", `${list}/match`, copy)).result).toMatchObject([
        { label: "cat" },
      ]);
    }
    const other = await picture(2).jpeg().toBuffer();
    expect((await edge.api("POST", `${list}/match`, other)).result).toEqual([null]);
    expect((await edge.api("POST", `${list}/match?threshold=3060`, other)).result[0].label).toBe(
      "cat",
    );
  });

  it("may be as large as the limit, and no larger", async () => {
    const [list, image] = [await newList(), await picture(1).jpeg().toBuffer()];
    const largest = Buffer.concat([image], MAX_SOURCE_BYTES);
    expect((await edge.api("POST", `${list}/images`, largest)).status).toBe(200);

    // Only announced: a client that is still sending may see a reset before the refusal.
    const call = request(`${edge.url}/client/v4/zones/${edge.zoneId}${list.slice(1)}/images`, {
      method: "POST",
      headers: { authorization: `Bearer ${edge.token}`, "content-length": MAX_SOURCE_BYTES + 1 },
    });
    call.on("error", () => {}).write(image);
    const [response] = await once(call, "response");
    call.destroy();
    expect(response.statusCode).toBe(413);
  });

  it("is refused if it is blank, or no image", async () => {
    const list = await newList();
    for (const route of ["images", "match"]) {
      const { status, body } = await edge.api(
        "POST",
        `${list}/${route}`,
        await blank().jpeg().toBuffer(),
      );
      expect([status, body.errors[0].message]).toEqual([422, expect.stringContaining("unfit")]);
    }
    expect((await edge.api("POST", `${list}/images`, "plain text")).status).toBe(415);
  });
});

describe("a limit takes its value, and refuses one more:", () => {
  const x = (length: number) => "x".repeat(length);
  const list = "Z/hash_lists/limits";
  beforeAll(() => edge.api("PUT", list, {}));

  it.each<[string, number, number, (size: number) => Parameters<TestSelvedge["api"]>]>([
    ["a name", 64, 400, (size) => ["PUT", `Z/hash_lists/${x(size)}`, {}]],
    ["a description", 500, 400, (size) => ["PUT", list, { description: x(size) }]],
    ["a list's threshold", 3060, 400, (threshold) => ["PUT", list, { threshold }]],
    ["a label", 256, 400, (size) => ["DELETE", `${list}/hashes`, { labels: [x(size)] }]],
    [
      "labels to remove",
      1000,
      400,
      (size) => ["DELETE", `${list}/hashes`, { labels: Array(size).fill("x") }],
    ],
    [
      "hashes to remove",
      4096,
      400,
      (size) => ["DELETE", `${list}/hashes`, { hashes: Array(size).fill(hashOf()) }],
    ],
    [
      "a query's JSON",
      2 ** 21,
      413,
      (size) => ["POST", `${list}/match`, '{"hashes": []}'.padEnd(size)],
    ],
  ])("%s", async (_, limit, refusal, call) => {
    expect((await edge.api(...call(limit))).status).toBe(200);
    expect((await edge.api(...call(limit + 1))).status).toBe(refusal);
  });
});

it("a form is refused with advice, rather than misread", async () => {
  const list = await newList();
  const headers = { "content-type": "multipart/form-data; boundary=b" };
  for (const route of ["hashes", "images", "match"]) {
    const { status, body } = await edge.api("POST", `${list}/${route}`, "--b--", { headers });
    expect([status, body.errors[0].message]).toEqual([415, expect.stringContaining("not a form")]);
  }
});

it("there is a limit to the number of lists", async () => {
  const { total_count } = (await edge.api("GET", "Z/hash_lists")).body.result_info;
  for (let count = total_count; count < MAX_LISTS; count++) await newList();
  expect((await edge.api("PUT", "Z/hash_lists/one-more", {})).status).toBe(409);
  expect((await edge.api("PUT", "Z/hash_lists/list-0", {})).status).toBe(200);
});

it("a decoder that is down is named, and is never a miss", async () => {
  await edge.processes.images.stop();
  const image = await picture(1).png().toBuffer();
  const { status, body } = await edge.api("POST", "Z/hash_lists/list-0/match", image);
  expect([status, body.errors[0].message]).toEqual([503, expect.stringContaining("decoder")]);
});
