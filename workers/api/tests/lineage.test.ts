import { createHash } from "node:crypto";
import { globSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectAgent } from "../../mcp/tests/agent.ts";
import { oauthFlow } from "../../mcp/tests/oauth-flow.ts";

let edge;
let flow;
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["mcp", "sandbox"] });
  flow = oauthFlow(edge);
  flow.clientId = (await (await flow.register()).json()).client_id;
});
afterAll(() => edge.stop());

const body = { name: "t", scopes: ["tokens:write"] };
const make = async (token) => (await edge.api("POST", "/user/tokens", body, { token })).result;
const works = async (token) =>
  (await fetch(`${edge.url}/mcp`, { headers: { authorization: `Bearer ${token}` } })).status !==
  401;
const working = (tokens) => Promise.all(tokens.map(works));

/** A token, the token that it made, the grant that this approved, and the grant's own token. */
async function family() {
  const root = await make();
  const child = await make(root.value);
  const { access_token } = await flow.grant({ tokens: "write" }, child.value);
  const agent = await connectAgent(edge.url, access_token);
  const { result: leaf } = await agent.run(
    `api.request({method: "POST", path: "/user/tokens", body: ${JSON.stringify(body)}})`,
  );
  return { root, leaf, tokens: [root.value, child.value, access_token, leaf.value] };
}

test("revoking a token or a grant ends what it made, at any depth, and nothing else", async () => {
  const [first, second] = [await family(), await family()];
  await edge.api("DELETE", `/user/tokens/${first.root.id}`);
  expect(await working(first.tokens)).toEqual([false, false, false, false]);
  expect(await working(second.tokens)).toEqual([true, true, true, true]);

  await edge.api("DELETE", `/user/grants/${second.leaf.made_by}`);
  expect(await working(second.tokens)).toEqual([true, true, false, false]);
  for (const path of ["/user/tokens/admin", "/user/grants/admin"]) {
    expect((await edge.api("DELETE", path)).status).toBe(404);
  }
});

test("a script that revokes its own token cannot make an heir", async () => {
  const { id, value } = await make();
  const { text } = await (await connectAgent(edge.url, value)).execute(`
    await api.request({method: "DELETE", path: "/user/tokens/${id}"});
    await api.request({method: "POST", path: "/user/tokens", body: ${JSON.stringify(body)}});`);
  expect(text).toContain("Your own token or grant has ended");
});

test("a version 1 database keeps its tokens and grants, until the admin token is replaced", async () => {
  const old = `selvedge_${"a".repeat(48)}`;
  const end = Date.now() + 3_600_000;
  await edge.processes.api.stop();
  const [file] = globSync(`${edge.dataFolder}/state/api/Zone/????????????????*.sqlite`);
  const database = new DatabaseSync(file);
  const grant = (id, by) =>
    `('${id}', 'c', 'App', 'h', '["firewall:read"]', '${by}', 1, 9e12, NULL)`;
  const added = database
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_*'")
    .all()
    .filter(({ name }) => !/^(identity|documents|tokens|grants|schema_versions)$/.test(name));
  database.exec(`
    ${added.map(({ name }) => `DROP TABLE ${name};`).join("")}
    DELETE FROM schema_versions WHERE version > 1; DELETE FROM tokens; DELETE FROM grants;
    ALTER TABLE tokens DROP COLUMN madeBy;
    INSERT INTO tokens VALUES ('old', '${createHash("sha256").update(old).digest("hex")}', 'Old',
      '["tokens:write"]', 1, NULL, ${end}, NULL);
    INSERT INTO grants VALUES ${grant("a", "admin")}, ${grant("b", "old")}, ${grant("c", "gone")};`);
  database.close();
  await edge.restart({ crash: true });

  expect((await edge.api("GET", "/user/tokens")).result).toMatchObject([{ made_by: "admin" }]);
  expect((await edge.api("GET", "/user/grants")).result).toMatchObject([
    {
      id: "a",
      scopes: ["firewall:read", "rules.cache:read"],
      expires_on: new Date(9e12).toISOString(),
    },
    { id: "b", expires_on: new Date(end).toISOString() },
  ]);
  const { access_token } = await flow.grant({ zone: "read" });
  const tokens = [old, (await make(old)).value, access_token];
  await edge.restart();
  expect(await working(tokens)).toEqual([true, true, true]);

  writeFileSync(`${edge.dataFolder}/admin-token`, "a-new-admin-token");
  await edge.restart();
  expect(await working([...tokens, "a-new-admin-token"])).toEqual([false, false, false, true]);
});
