import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { MAX_BODY_BYTES, MAX_FORM_BYTES } from "@selvedge/attack-score";
import { seededRandom } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Ask, type Site, startSite } from "./site.ts";

const ATTACKS = [
  "1' UNION SELECT password FROM users--",
  "<img src=x onerror=alert(1)>",
  "; cat /etc/passwd",
];
const PADDING = "Thank you for the quick delivery of my order. ".repeat(30);
const HARMLESS = [
  "Patrick O'Connor, Flat 2 (rear), 14 King's Road; ring twice",
  "Please select a plan from https://example.com/plans?id=1&sort=asc, or drop me a line",
  "Привет, как дела? こんにちは",
  "# Notes\n\n* run `npm test`\n\n| id | name |\n|---|---|\n| 1 | [Ann](/ann) |",
  "query User($id: ID!) { user(id: $id) { name posts(first: 10) { title } } }",
];
const BROWSER = {
  "user-agent":
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
  "accept-language": "id,en-US;q=0.9,en;q=0.8",
  cookie: "_ga=GA1.2.1234567890.1700000000; jwt=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0MiJ9.c2lnbmVk",
};
const TRUNCATED = 413;

const random = seededRandom(1);
const noise = Uint8Array.from({ length: 3 * 400 * 400 }, () => random() * 256);
/** Larger than the limit on text. */
const photo = await sharp(noise, { raw: { width: 400, height: 400, channels: 3 } })
  .png()
  .toBuffer();

let site: Site;
beforeAll(async () => {
  site = await startSite();
  site.route("/echo", async (request, response) => response.end(await buffer(request)));
  const response = { status_code: TRUNCATED, content: "too long", content_type: "text/plain" };
  const rules = [
    { action: "block", expression: "cf.waf.score le 20" },
    {
      action: "block",
      expression: 'http.request.body.truncated and http.request.uri.query eq "whole"',
      action_parameters: { response },
    },
  ];
  const path = "Z/rulesets/phases/http_request_firewall_custom/entrypoint";
  expect((await site.api("PUT", path, { rules })).body.errors).toEqual([]);
});
afterAll(() => site.stop());

/** The status, once the origin's echo of an accepted body has been checked. */
async function send(query: string, { headers, ...ask }: Ask = {}) {
  const reply = await site.get(`/echo?${query}`, { ...ask, headers: { ...BROWSER, ...headers } });
  if (reply.status === 200) expect(reply.bytes.equals(Buffer.from(ask.body ?? ""))).toBe(true);
  return reply.status;
}

function post(type: string, body: string | Buffer, headers = {}, query = "") {
  return send(query, { method: "POST", body, headers: { "content-type": type, ...headers } });
}

async function postMultipart(fields: Record<string, string | File>, headers = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  const encoded = new Response(form);
  const type = encoded.headers.get("content-type") ?? "";
  return post(type, Buffer.from(await encoded.arrayBuffer()), headers, "whole");
}

const file = new File([photo], "Ann's photo (1).png", { type: "image/png" });
const pair = (text: string) => String(new URLSearchParams({ text }));
const json = (text: string) => JSON.stringify({ variables: [{ text }] });

describe.each<[string, (text: string) => Promise<number | undefined>]>([
  ["a query", (text) => send(pair(text))],
  ["a cookie", (text) => send("", { headers: { cookie: `${BROWSER.cookie}; ${pair(text)}` } })],
  ["a referrer", (text) => send("", { headers: { referer: `https://a.example/?${pair(text)}` } })],
  ["a form", (text) => post("application/x-www-form-urlencoded", pair(text))],
  ["JSON", (text) => post("application/json", json(text))],
  ["JSON under another type", (text) => post("application/octet-stream", json(text))],
  [
    "compressed JSON sent in chunks",
    (text) =>
      post("application/json", gzipSync(json(text)), {
        "content-encoding": "gzip",
        "transfer-encoding": "chunked",
      }),
  ],
  ["a caption before a photo", (caption) => postMultipart({ caption, file })],
  [
    "a caption after a photo, sent in chunks",
    (caption) => postMultipart({ file, caption }, { "transfer-encoding": "chunked" }),
  ],
])("in %s", (_, submit) => {
  it("ordinary text reaches the origin untouched", async () => {
    for (const text of HARMLESS) expect(await submit(text), text).toBe(200);
  });

  it("an attack is blocked, padded or not", async () => {
    for (const attack of ATTACKS) {
      expect(await submit(attack), attack).toBe(403);
      expect(await submit(`${PADDING}${attack} ${PADDING}`), `padded ${attack}`).toBe(403);
    }
  });
});

it("a bare image arrives whole, and is not marked truncated", async () => {
  expect(await post("image/png", photo, {}, "whole")).toBe(200);
});

it("a body is marked truncated one byte past the limit", async () => {
  const statusOf = (length: number) => post("text/plain", "a".repeat(length), {}, "whole");
  expect(await statusOf(MAX_BODY_BYTES)).toBe(200);
  expect(await statusOf(MAX_BODY_BYTES + 1)).toBe(TRUNCATED);
});

it("a form is marked truncated past the limit on forms, and still arrives whole", async () => {
  const head = '--b\r\nContent-Disposition: form-data; name="a"; filename="a"\r\n\r\n';
  const statusOf = (length: number, headers: object, query: string) =>
    post("multipart/form-data; boundary=b", head.padEnd(length), headers, query);
  expect(await statusOf(MAX_FORM_BYTES, {}, "whole")).toBe(200);
  expect(await statusOf(MAX_FORM_BYTES + 1, {}, "")).toBe(200);
  // In chunks, so that the refusal comes only once the client has sent it all.
  const chunked = { "transfer-encoding": "chunked" };
  expect(await statusOf(MAX_FORM_BYTES + 1, chunked, "whole")).toBe(TRUNCATED);
});
