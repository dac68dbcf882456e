import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DEFAULT_MAX_BODY_BYTES, MAX_JSON_DEPTH } from "../src/http/input.ts";

let edge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
});
afterAll(() => edge.stop());

const TOKEN = '{"name":"t","scopes":["zone:read"]}';
const post = (body) => edge.api("POST", "/user/tokens", body);

test("every failure is an envelope with a request id", async () => {
  const replies = {
    401: await edge.api("GET", "/zones", undefined, { token: "wrong" }),
    404: await edge.api("GET", "/zones/0123"),
    405: await edge.api("PUT", "/zones"),
    400: await post("{"),
  };
  for (const [status, reply] of Object.entries(replies)) {
    expect(reply.status).toBe(Number(status));
    expect(reply.body).toMatchObject({ success: false, errors: [{ code: expect.any(Number) }] });
    expect(reply.headers.get("x-request-id")).toMatch(/^[\da-f-]{36}$/);
  }
  expect(replies[405].headers.get("allow")).toBe("GET");
});

test("a body with a BOM and CRLF reads like a clean one", async () => {
  expect((await post(`\uFEFF\r\n${TOKEN}\r\n`)).result.scopes).toEqual(["zone:read"]);
});

test("a body in another encoding is refused, not read with other letters", async () => {
  const { body } = await post(Buffer.from('{"name": "café", "scopes": ["zone:read"]}', "latin1"));
  expect(body.errors[0].message).toContain("UTF-8");
});

test("bodies are read up to the limits of size and depth", async () => {
  expect((await post(TOKEN.padEnd(DEFAULT_MAX_BODY_BYTES))).status).toBe(200);
  expect((await post(TOKEN.padEnd(DEFAULT_MAX_BODY_BYTES + 1))).status).toBe(413);
  expect((await post(TOKEN.padEnd(8 * DEFAULT_MAX_BODY_BYTES))).status).toBe(413);
  const nested = async (depth) => (await post("[".repeat(depth) + "]".repeat(depth))).body.errors;
  expect((await nested(MAX_JSON_DEPTH))[0].message).toContain("expected object");
  expect((await nested(MAX_JSON_DEPTH + 1))[0].message).toContain("nested over the limit");
});

test("a setting is validated, guarded by its area and kept", async () => {
  const path = "Z/settings/browser_cache_ttl";
  const token = await edge.createToken("cache:read");
  expect((await edge.api("PATCH", path, { value: 60 }, { token })).status).toBe(403);
  expect((await edge.api("PATCH", path, { value: "soon" })).status).toBe(400);
  expect((await edge.api("GET", path)).result).toMatchObject({ value: 0, modified_on: null });

  await edge.api("PATCH", path, { value: 60 });
  await edge.restart({ crash: true });
  const visible = (await edge.api("GET", "Z/settings", undefined, { token })).result;
  expect(new Set(visible.map(({ area }) => area))).toEqual(new Set(["cache"]));
  expect(visible).toContainEqual(
    expect.objectContaining({ id: "browser_cache_ttl", value: 60, editable: false }),
  );
});

test("the OpenAPI document is whole: unique ids, references that resolve", async () => {
  const document = (await edge.api("GET", "/openapi.json")).body;
  expect(document.openapi).toBe("3.1.0");
  const operations = Object.values(document.paths).flatMap(Object.values);
  const ids = operations.map(({ operationId }) => operationId);
  expect(ids).toEqual([...new Set(ids)]);
  for (const [, pointer] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)) {
    expect(document).toHaveProperty(pointer.split("/"));
  }
});

test("the OpenAPI document gives result_info its fields, and only where it is sent", async () => {
  const { paths } = (await edge.api("GET", "/openapi.json")).body;
  const envelopeOf = (path) => paths[path].get.responses[200].content["application/json"].schema;
  const { result_info } = (await edge.api("GET", "/user/tokens")).body;
  expect(envelopeOf("/user/tokens").properties.result_info.required).toEqual(
    Object.keys(result_info),
  );
  expect(envelopeOf("/user/tokens/verify").properties).not.toHaveProperty("result_info");
});
