import { once } from "node:events";
import { request } from "node:http";
import { startBareWorker } from "@selvedge/testing";
import { afterAll, beforeAll, expect, it } from "vitest";

// What docs/proxy.md says that workerd refuses before any Worker runs.

let bare;
beforeAll(async () => {
  bare = await startBareWorker("export default { fetch: () => new Response() }");
});
afterAll(() => bare.stop());

it.each([
  ["GET", "/?q=<b>", 400],
  ["GET", '/?q="a"', 400],
  ["GET", "/<", 400],
  ["GET", "/`", 400],
  ["GET", "/^{'|}?q=%3Cb%3E`", 200],
  ...["MKCALENDAR", "M-SEARCH", "LINK"].map((method) => [method, "/", 501]),
  ...["PROPFIND", "MOVE", "LOCK", "REPORT", "QUERY"].map((method) => [method, "/", 200]),
])("a bare Worker answers %s %s with %d", async (method, path, status) => {
  const [response] = await once(
    request(bare.url, { method, path, agent: false }).end(),
    "response",
  );
  expect(response.resume().statusCode).toBe(status);
});
