import { deflateSync, gzipSync } from "node:zlib";
import { seededRandom } from "@selvedge/testing";
import { describe, expect, test } from "vitest";
import { AttackScorer, MAX_BODY_BYTES } from "../src/index.ts";
import { loadModule } from "./load.ts";

const scorer = new AttackScorer(loadModule());
const SQLI = "1' UNION SELECT password FROM users--";
const XSS = "<script>alert(1)</script>";
const FORM = "application/x-www-form-urlencoded";
const JSON_TYPE = "application/json";
const MULTIPART = 'Multipart/Form-Data; Boundary="b"';
const FIELD = "Content-Disposition: form-data; name=a";

const random = seededRandom(1);
const noise = (length: number) => Uint8Array.from({ length }, () => random() * 256);

const get = (path: string, headers = {}) => new Request(`https://example.com${path}`, { headers });

function post(body: RequestInit["body"], type?: string, headers = {}): Request {
  return new Request("https://example.com/", {
    method: "POST",
    body,
    headers: { ...(type && { "content-type": type }), ...headers },
  });
}

function multipart(...fields: [name: string, value: string | File][]): Request {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  return post(form);
}

describe("an attack is found, and its place named", () => {
  test.each<[string, string, Request]>([
    ["a path", "path", get(`/items/${encodeURIComponent(SQLI)}`)],
    ["a query", "query:q", get(`/?page=1&q=fine&${new URLSearchParams({ q: SQLI })}`)],
    ["a parameter's name", "query", get(`/?${encodeURIComponent(XSS)}=1`)],
    ["a cookie", "cookie:id", get("/", { cookie: `theme=dark; id=${SQLI}` })],
    ["a user agent", "header:user-agent", get("/", { "user-agent": XSS })],
    ["a referrer", "header:referer", get("/", { referer: `https://example.org/?q=${XSS}` })],
    ["a form", "form:bio", post(new URLSearchParams({ name: "Ann", bio: XSS }))],
    ["nested JSON", "json:b", post(JSON.stringify({ a: [{ b: ["x\\", SQLI] }] }), JSON_TYPE)],
    ["a JSON key", "json", post(JSON.stringify({ [XSS]: 1 }), "application/vnd.api+json")],
    ["a repeated JSON key", "json:a", post(`{"a":"${XSS}","a":"fine"}`, JSON_TYPE)],
    ["escaped JSON", "json:a", post(`{"a":"${XSS.replaceAll("<", "\\u003c")}"}`, JSON_TYPE)],
    ["JSON with a BOM", "json:a", post(`\ufeff\r\n{ "a" : "${XSS}" }`, "Application/JSON")],
    ["deep, unfinished JSON", "json", post(`${"[".repeat(50_000)}"${XSS}`, JSON_TYPE)],
    ["a body that is not the JSON it claims", "body", post(XSS, JSON_TYPE)],
    ["JSON in single quotes", "json", post(`{'a':'${XSS}'}`, JSON_TYPE)],
    ["JSON sent as a form", "form", post(JSON.stringify({ a: SQLI }), FORM)],
    ["JSON under another type", "json:a", post(`\ufeff{"a":"${XSS}"}`, "image/png")],
    ["indented JSON under another type", "json", post(`["${XSS}"]`.padStart(99), "x/y")],
    ["plain text", "body", post(SQLI)],
    ["UTF-16", "body", post(Buffer.from(`\ufeff${XSS}`, "utf16le"), "text/plain; charset=utf-16")],
    ["XML", "body", post(`<a>${SQLI}</a>`, "application/soap+xml")],
    ["a body with no type", "body", post(Buffer.from(XSS))],
    ["gzip", "form:a", post(gzipSync(`a=${XSS}`), FORM, { "content-encoding": "GZIP" })],
    ["deflate", "body", post(deflateSync(XSS), "text/plain", { "content-encoding": "deflate" })],
    [
      "gzip that ends in rubbish",
      "body",
      post(Buffer.concat([gzipSync(XSS), noise(40)]), "text/plain", { "content-encoding": "gzip" }),
    ],
    ["binary padding", "body", post(Buffer.concat([noise(999), Buffer.from(XSS), noise(999)]))],
    ["what only claims gzip", "form:a", post(`a=${XSS}`, FORM, { "content-encoding": "gzip" })],
    ["a multipart field", "multipart:b", multipart(["a", new File(["x"], "a.png")], ["b", XSS])],
    ["a file's name", "multipart:a", multipart(["a", new File(["x"], `${XSS}.png`)])],
    [
      "bare line feeds",
      "multipart",
      post(`--b\n${FIELD.toLowerCase()}\n\n${XSS}\n--b--`, MULTIPART),
    ],
    [
      "a part with an empty file name",
      "multipart:a",
      post(`--b\r\n${FIELD}; filename=""\r\n\r\n${XSS}\r\n--b--`, MULTIPART),
    ],
    ...["\n--b\r\n", "\r\n--b\n", "\r\n--bc\r\n"].map((line): [string, string, Request] => [
      `a field that poses as a file with ${JSON.stringify(line)}`,
      line.includes("bc") ? "multipart:a" : "multipart",
      post(`--b\r\n${FIELD}\r\n\r\nx${line}${FIELD}; filename=a\r\n\r\n${XSS}\r\n--b--`, MULTIPART),
    ]),
    [
      "a part that is both a file and a field",
      "multipart",
      post(`--b\r\n${FIELD}; filename=a\r\n${FIELD}\r\n\r\n${XSS}\r\n--b--`, MULTIPART),
    ],
    [
      "a form with two boundaries",
      "body",
      post(`--b\r\n${FIELD}; filename=a\r\n\r\n--c\r\n\r\n${XSS}`, `${MULTIPART}; boundary=c`),
    ],
    ["multipart with no boundary", "body", post(XSS, "multipart/form-data")],
  ])("in %s", async (_, source, request) => {
    expect(await scorer.scoreRequest(request)).toMatchObject({ class: "attack", source });
  });
});

test("each kind takes its lowest score from any value", async () => {
  const scores = await scorer.scoreRequest(get(`/?${new URLSearchParams({ a: SQLI, b: XSS })}`));
  expect([scores.sqli <= 20, scores.xss <= 20, scores.rce <= 20]).toEqual([true, true, false]);
});

test("a request with no body is scored at once, and the same from memory", () => {
  const request = () => get("/?id=1%27+or+2%3D2--", { "user-agent": "curl/8.5.0" });
  const first = scorer.scoreRequest(request());
  expect(first).toMatchObject({ class: "attack", source: "query:id", truncated: false });
  expect(scorer.scoreRequest(request())).toEqual(first);
});

test("the contents of files are not scored", async () => {
  const clean = { class: "clean", source: "" };
  const upload = multipart(
    ["title", "Ann's page"],
    ["page", new File([XSS], "Ann's page (1).html")],
  );
  expect(await scorer.scoreRequest(upload)).toMatchObject(clean);
  expect(await scorer.scoreRequest(post(XSS, "image/png"))).toMatchObject(clean);
});

test("an upload of another type is not waited for", async () => {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from("{\\rtf1")) });
  const init = {
    method: "POST",
    body,
    duplex: "half",
    headers: { "content-type": "application/rtf" },
  };
  const scores = await scorer.scoreRequest(new Request("https://example.com/", init));
  expect(scores).toMatchObject({ class: "clean", truncated: false });
});

test.each([FORM, "text/plain", undefined])(
  "a file sent with the type %s is no attack",
  async (type) => {
    for (let round = 0; round < 10; round++) {
      const { score } = await scorer.scoreRequest(post(noise(MAX_BODY_BYTES), type));
      expect(score).toBeGreaterThan(20);
    }
  },
);

describe("a referrer", () => {
  const classOf = (referer: string) => scorer.scoreRequest(get("/style.css", { referer })).class;
  const search = `/?${new URLSearchParams({ s: SQLI })}`;

  test("is not scored again if it is a page of the site", () => {
    expect(classOf(`https://example.com${search}`)).toBe("clean");
  });

  test.each([
    `https://example.org${search}`,
    `https://example.com/?s=${SQLI}`,
    `https://example.com.test${search}`,
  ])("is scored if it is %s", (referer) => expect(classOf(referer)).toBe("attack"));
});

describe("an exception", () => {
  const EXCEPTED = ["form:content", "json:content", "multipart:content", "form:meta[*"];
  const sourceOf = async (request: Request) =>
    (await scorer.scoreRequest(request, undefined, EXCEPTED)).source;

  test.each([
    post(new URLSearchParams({ content: XSS, "meta[a]": XSS })),
    post(JSON.stringify({ post: { content: [XSS, XSS] } }), JSON_TYPE),
    multipart(["content", XSS]),
  ])("leaves its field out: %#", async (request) => expect(await sourceOf(request)).toBe(""));

  test.each([
    ["form:title", post(new URLSearchParams({ content: XSS, title: SQLI }))],
    ["query:content", get(`/?content=${XSS}`)],
    ["json:tags", post(JSON.stringify({ tags: [{ content: 1 }, XSS] }), JSON_TYPE)],
    ["json", post(`{"content":"a", title:'${XSS}'}`, JSON_TYPE)],
    ["json", post(`{"content":"a", title:"${XSS}"}`, JSON_TYPE)],
    ["multipart", post(`--b\r\n${FIELD}; name=content\r\n\r\n${XSS}\r\n--b--`, MULTIPART)],
  ])("does not cover %s", async (source, request) => expect(await sourceOf(request)).toBe(source));
});

describe("an excerpt", () => {
  const excerptOf = async (request: Request) => scorer.excerpt(await scorer.scoreRequest(request));
  const json = (body: unknown) => post(JSON.stringify(body), JSON_TYPE);

  test("is the text that scored, decoded", async () => {
    expect(await excerptOf(get(`/?${new URLSearchParams({ keywords: "é' OR 1=1--" })}`))).toBe(
      "é' OR 1=1--",
    );
    expect(await excerptOf(get("/?q=shoes"))).toBe("");
    const prose = "Thanks for the quick reply. ".repeat(50);
    const excerpt = await excerptOf(json({ author: prose + XSS + prose }));
    expect(excerpt).toMatch(/^….*<script>alert.*…$/);
    expect(excerpt.length).toBeLessThan(200);
  });

  test.each([
    ["a password", post(new URLSearchParams({ pwd: `hunter${SQLI}` }))],
    ["a field with an unusual name", post(`user password=hunter${SQLI}`, FORM)],
    ["a cookie", get("/", { cookie: `id=hunter${SQLI}` })],
    ["a nested key", json({ password: { new: `hunter${SQLI}` } })],
    ["an unusual key", json({ "mot de passe": `hunter${SQLI}` })],
    ["a multipart field", multipart(["api key", `hunter${SQLI}`])],
    ["JSON in a field", post(new URLSearchParams({ data: `{"q":"${XSS}","pass":"a hunter"}` }))],
    ["escaped JSON", json({ data: JSON.stringify({ pass: "hunter", q: XSS }) })],
    ["XML", post(`<Password>hunter</Password><q>${XSS}</q>`, "text/xml")],
    ["a referrer", get("/", { referer: `https://a.test/?to=%2F%3Ftoken%3Dhunter&q=${XSS}` })],
    ["an address", post(`//ann:hunter@a.test ${XSS}`)],
    ["a bare token", post(`sk_9hunter8Xq27LmZt ${XSS}`)],
    ["a header in text", post(`Bearer hunter ${XSS}`)],
  ])("masks the secret in %s", async (_, request) => {
    const excerpt = await excerptOf(request);
    expect(excerpt).toContain("[masked]");
    expect(excerpt).not.toContain("hunter");
  });
});

describe("the body limit", () => {
  const ending = (length: number) => XSS.padStart(length);

  test.each([
    [MAX_BODY_BYTES, { class: "attack", truncated: false }],
    [MAX_BODY_BYTES + 1, { class: "attack", truncated: true }],
    [MAX_BODY_BYTES + XSS.length, { class: "clean", truncated: true }],
  ])("a body of %i bytes is %o, and still whole", async (length, expected) => {
    const request = post(ending(length));
    expect(await scorer.scoreRequest(request)).toMatchObject(expected);
    expect(await request.text()).toBe(ending(length));
  });

  test("counts decompressed bytes", async () => {
    const request = post(gzipSync(ending(2e6)), "text/plain", { "content-encoding": "gzip" });
    expect(await scorer.scoreRequest(request)).toMatchObject({ class: "clean", truncated: true });
  });

  test("an encoding that cannot be read counts as truncated", async () => {
    const request = post("x", "text/plain", { "content-encoding": "br" });
    expect(await scorer.scoreRequest(request)).toMatchObject({ truncated: true });
  });
});
