import { globSync, readFileSync, statSync } from "node:fs";
import { startSelvedge } from "@selvedge/testing";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAX_TOKENS } from "../src/tokens/table.ts";

let edge;
beforeAll(async () => {
  const apis = Array.from({ length: 101 }, (_, n) => [`a${n}`, { spec: "unread.json" }]);
  edge = await startSelvedge({ processes: [], config: { apis: Object.fromEntries(apis) } });
});
afterAll(() => edge.stop());

const create = (body, token) => edge.api("POST", "/user/tokens", { name: "t", ...body }, { token });
const verify = (token) => edge.api("GET", "/user/tokens/verify", undefined, { token });
const inMs = (ms) => new Date(Date.now() + ms).toISOString();

test("the official SDK lists the zone, and creates, lists and revokes a token", async () => {
  const sdk = new Cloudflare({ baseURL: `${edge.url}/client/v4`, apiToken: edge.token });
  expect(await Array.fromAsync(sdk.zones.list())).toMatchObject([{ id: edge.zoneId }]);

  const { id, value } = await sdk.user.tokens.create({
    name: "reader",
    policies: [{ effect: "allow", permission_groups: [{ id: "cache:read" }], resources: {} }],
  });
  expect((await verify(value)).result).toMatchObject({ id, scopes: ["cache:read"] });
  const listed = await Array.fromAsync(sdk.user.tokens.list());
  expect(listed).toMatchObject([{ id, name: "reader", last_used_on: expect.any(String) }]);
  expect(JSON.stringify(listed)).not.toContain(value);

  await sdk.user.tokens.delete(id);
  expect((await verify(value)).status).toBe(401);
  expect((await edge.api("DELETE", `/user/tokens/${id}`)).status).toBe(404);
});

test("a retry replaces its maker's token until that has been used, and nobody else's", async () => {
  const body = { scopes: ["zone:read"], idempotency_key: crypto.randomUUID() };
  const other = (await create({ scopes: ["tokens:write", "zone:read"] })).result.value;
  const theirs = await create(body, other);
  const [lost, kept] = [await create(body), await create(body)];
  const statusOf = async ({ result }) => (await verify(result.value)).status;
  expect(await Promise.all([theirs, lost, kept].map(statusOf))).toEqual([200, 401, 200]);
  expect([(await create(body)).status, await statusOf(kept)]).toEqual([409, 200]);
});

test("a token survives a crash, and only its hash is on disk", async () => {
  const { id, value } = (await create({ scopes: ["zone:read"] })).result;
  await edge.restart({ crash: true });
  expect((await verify(value)).status).toBe(200);
  const stored = globSync(`${edge.dataFolder}/state/**`)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"))
    .join();
  expect(stored).toContain(id);
  expect(stored).not.toContain(value.slice(-32));
});

test("a token works only inside its period", async () => {
  const early = (await create({ scopes: ["zone:read"], not_before: inMs(3_600_000) })).result;
  expect(early.status).toBe("disabled");
  expect((await verify(early.value)).status).toBe(401);

  const brief = (await create({ scopes: ["zone:read"], expires_on: inMs(3_000) })).result;
  await expect.poll(async () => (await verify(brief.value)).status, { timeout: 20_000 }).toBe(401);
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(brief.expires_on));
  expect((await edge.api("GET", `/user/tokens/${brief.id}`)).result.status).toBe("expired");
});

test("a token cannot make one that does more or lasts longer", async () => {
  const expires_on = inMs(3_600_000);
  const { value } = (await create({ scopes: ["tokens:write", "cache:read"], expires_on })).result;
  expect((await create({ scopes: ["cache:write"] }, value)).status).toBe(403);
  expect((await create({ scopes: ["*:read"] }, value)).status).toBe(403);
  const later = { scopes: ["cache:read"], expires_on: inMs(7_200_000) };
  expect((await create(later, value)).status).toBe(403);
  expect((await create({ scopes: ["cache:read"] }, value)).result.expires_on).toBe(expires_on);
});

test.each([
  [{}, "body.scopes: give 1 to 100 scopes"],
  [{ scopes: ["cache:admin"] }, "body.scopes[0]: expected <area>:read or <area>:write"],
  [{ scopes: ["api.*:read", "api.a:read"] }, "api.a:read names none of zone,"],
  [{ scopes: ["zone:read"], expires_on: "tomorrow" }, "body.expires_on: expected a time such as"],
  [{ scopes: ["zone:read"], expires_on: "2020-01-01T00:00:00Z" }, "must be in the future"],
  [{ scopes: ["zone:read"], expires: "2099-01-01T00:00:00Z" }, 'Unrecognized key: "expires"'],
])("%j is refused with its cause", async (body, message) => {
  const reply = await create(body);
  expect(reply.status).toBe(400);
  expect(reply.body.errors[0].message).toContain(message);
});

test("a name and a list of scopes are taken up to their limits", async () => {
  const status = async (nameLength, scopeCount) => {
    const scopes = Array.from({ length: scopeCount }, (_, n) => `api.a${n}:read`);
    return (await create({ name: "x".repeat(nameLength), scopes })).status;
  };
  expect([await status(120, 100), await status(121, 1), await status(1, 101)]).toEqual([
    200, 400, 400,
  ]);
});

test("tokens are made up to the limit, and no further", async () => {
  const made = (await edge.api("GET", "/user/tokens")).body.result_info.total_count;
  const replies = await Promise.all(
    Array.from({ length: 10 }, async (_, lane) => {
      const statuses = [];
      for (let n = made + lane; n < MAX_TOKENS; n += 10) {
        statuses.push((await create({ scopes: ["zone:read"] })).status);
      }
      return statuses;
    }),
  );
  expect(new Set(replies.flat())).toEqual(new Set([200]));
  expect((await create({ scopes: ["zone:read"] })).status).toBe(409);
});
