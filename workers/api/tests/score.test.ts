import { once } from "node:events";
import { request } from "node:http";
import { MAX_BODY_BYTES } from "@selvedge/attack-score";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

let edge: TestSelvedge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
});
afterAll(() => edge.stop());

const score = (body: unknown, token?: string) => edge.api("POST", "Z/waf/score", body, { token });

test("scores each input in order", async () => {
  const inputs = ["Conan O'Brien", "' OR 1=1--", "<script>alert(1)</script>", "; cat /etc/passwd"];
  const [name, sqli, xss, rce] = (await score({ inputs })).result;
  expect(name).toEqual({ score: 99, sqli: 99, xss: 99, rce: 99, class: "clean" });
  expect(sqli).toMatchObject({ score: sqli.sqli, class: "attack" });
  expect(xss).toMatchObject({ score: xss.xss, class: "attack" });
  expect(rce).toMatchObject({ score: rce.rce, class: "attack" });
});

test("names the span on request", async () => {
  const { result } = await score({ inputs: ["hello", "' OR 1=1--"], explain: true });
  expect(result[0].span).toBeNull();
  expect(result[1].span).toEqual({ start: 0, end: 10, text: "' OR 1=1--" });
});

test.each([
  ["no inputs", [], 200],
  ["1,000 inputs", Array(1000).fill("a"), 200],
  ["1,001 inputs", Array(1001).fill("a"), 400],
  ["the longest input", ["a".repeat(MAX_BODY_BYTES)], 200],
  ["a longer input", ["a".repeat(MAX_BODY_BYTES + 1)], 400],
  ["just under 4 MiB", Array(32).fill("a".repeat(MAX_BODY_BYTES - 4)), 200],
  ["a number", [1], 400],
])("%s", async (_, inputs, status) => {
  expect((await score({ inputs })).status).toBe(status);
});

test("just over 4 MiB is refused before it is sent", async () => {
  const call = request(`${edge.url}/client/v4/zones/${edge.zoneId}/waf/score`, {
    method: "POST",
    headers: { authorization: `Bearer ${edge.token}`, "content-length": 4 * 1024 * 1024 + 1 },
  });
  call.on("error", () => {}).write("{");
  const [response] = await once(call, "response");
  call.destroy();
  expect(response.statusCode).toBe(413);
});

test("needs the scope firewall:read", async () => {
  const statusWith = async (scope: string) =>
    (await score({ inputs: ["a"] }, await edge.createToken(scope))).status;
  expect(await statusWith("firewall:read")).toBe(200);
  expect(await statusWith("cache:read")).toBe(403);
});
