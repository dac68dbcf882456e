import { globSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectAgent } from "./agent.ts";
import { oauthFlow, REDIRECT } from "./oauth-flow.ts";

let edge;
let flow;
beforeAll(async () => {
  edge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    config: {
      client_ip_header: "x-real-ip",
      mcp_servers: { docs: { url: "http://127.0.0.1:1/mcp", bearer_env: "DOCS", read_only: true } },
    },
    env: { DOCS: "upstream/secret\n" },
  });
  flow = oauthFlow(edge);
  flow.clientId = (await (await flow.register()).json()).client_id;
});
afterAll(() => edge.stop());

const isAdmitted = async (token, url = edge.url) =>
  (await fetch(`${url}/mcp`, { headers: { authorization: `Bearer ${token}` } })).status !== 401;
const grantIds = async () => (await edge.api("GET", "/user/grants")).result.map(({ id }) => id);
const idOf = ({ access_token }) => access_token.split(":")[0];
const PURGE = `api.request({ method: "POST", path: "/zones/" + zoneId + "/purge_cache", body: { purge_everything: true } })`;

test("a 401 leads to the authorization server, and the root's well-known paths stay the site's", async () => {
  const challenge = (await fetch(`${edge.url}/mcp`)).headers.get("www-authenticate");
  const resource = await (await fetch(/resource_metadata="(.*?)"/.exec(challenge)[1])).json();
  expect(resource.resource).toBe(`${edge.url}/mcp`);
  const { pathname } = new URL(resource.authorization_servers[0]);
  const wellKnown = `${edge.url}/.well-known/oauth-authorization-server`;
  expect(await (await fetch(wellKnown + pathname)).json()).toMatchObject({
    issuer: resource.authorization_servers[0],
    code_challenge_methods_supported: ["S256"],
    client_id_metadata_document_supported: true,
    scopes_supported: expect.arrayContaining(["cache:write", "mcp.docs:read"]),
  });
  expect(await (await fetch(wellKnown)).text()).toBe("origin");
});

/** A missing scope comes as a 403 or, from a script that is slow, as a failed result. */
const refusalOf = (agent, code) => agent.run(code).catch((error) => error.message);

describe("a grant", () => {
  test("decides what search shows and what execute may do", async () => {
    const tokens = await flow.grant({ cache: "read", firewall: "none" });
    const agent = await connectAgent(edge.url, tokens.access_token);
    const paths = (await agent.find("Object.keys(spec.paths)")).join();
    expect(paths).toContain("browser_cache_ttl");
    expect(paths).not.toMatch(/purge_cache|entrypoint/);
    expect(await refusalOf(agent, PURGE)).toContain("cache.purge:write");
  });

  test("can be narrowed by a refresh, and never widened", async () => {
    const wide = await flow.grant({ cache: "write" });
    expect((await (await connectAgent(edge.url, wide.access_token)).execute(PURGE)).isError).toBe(
      false,
    );
    const narrow = await (
      await flow.refresh(wide.refresh_token, { scope: "cache:read tokens:write" })
    ).json();
    expect(narrow.scope).toBe("cache:read");
    const agent = await connectAgent(edge.url, narrow.access_token);
    expect(await refusalOf(agent, PURGE)).toContain("cache.purge:write");
  });

  test("cannot write where the owner's settings allow none", async () => {
    expect((await flow.grant({ "mcp.docs": "write" })).scope).toBe("mcp.docs:read");
  });

  test("is bound to this resource", async () => {
    const { access_token } = await flow.grant({ zone: "read" });
    expect(await isAdmitted(access_token)).toBe(true);
    expect(await isAdmitted(access_token, edge.url.replace("127.0.0.1", "localhost"))).toBe(false);
    expect((await edge.api("GET", "/zones", undefined, { token: access_token })).status).toBe(401);
    expect((await fetch(flow.authorizeUrl({ resource: "https://example.com/mcp" }))).status).toBe(
      400,
    );
  });

  test("survives a crash, and ends at once when the owner revokes it", async () => {
    const tokens = await flow.grant({ zone: "read" });
    await edge.restart({ crash: true });
    expect(await isAdmitted(tokens.access_token)).toBe(true);
    await edge.api("DELETE", `/user/grants/${idOf(tokens)}`);
    expect(await isAdmitted(tokens.access_token)).toBe(false);
    expect(await (await flow.refresh(tokens.refresh_token)).json()).toMatchObject({
      error: "invalid_grant",
    });
  });

  test("ends when its client revokes it, and not when a stranger tries", async () => {
    const tokens = await flow.grant({ zone: "read" });
    await flow.token({ token: tokens.refresh_token.replace(/[^:]+$/, "guess") });
    expect(await grantIds()).toContain(idOf(tokens));
    expect((await flow.token({ token: tokens.refresh_token })).status).toBe(200);
    expect(await grantIds()).not.toContain(idOf(tokens));
    expect(await isAdmitted(tokens.access_token)).toBe(false);
  });

  test("has no more than the token that approved it, and ends with that token", async () => {
    const body = { name: "owner", scopes: ["tokens:write", "cache:read"] };
    const owner = (await edge.api("POST", "/user/tokens", body)).result;
    const tokens = await flow.grant(
      { cache: "write", firewall: "read", "*": "write" },
      owner.value,
    );
    expect(tokens.scope).toBe("cache:read");
    await edge.api("DELETE", `/user/tokens/${owner.id}`);
    expect(await isAdmitted(tokens.access_token)).toBe(false);
  });
});

describe("the flow refuses", () => {
  test("a wrong verifier and a replayed code", async () => {
    const code = await flow.code({ zone: "read" });
    expect((await flow.exchange(code, "x".repeat(43))).status).toBe(400);
    expect((await flow.exchange(code)).status).toBe(200);
    expect((await flow.exchange(code)).status).toBe(400);
  });

  test.each([
    { redirect_uri: "https://elsewhere.example/callback" },
    { code_challenge: "" },
    { code_challenge_method: "plain" },
    { client_id: "unknown" },
  ])("a bad request, without redirecting (%#)", async (changes) => {
    const reply = await fetch(flow.authorizeUrl(changes), { redirect: "manual" });
    expect(reply.status).toBe(400);
  });

  test("a client ID past its limit", async () => {
    const page = async (bytes) =>
      (await fetch(flow.authorizeUrl({ client_id: "x".repeat(bytes) }))).text();
    expect(await page(400)).not.toContain("too long");
    expect(await page(401)).toContain("too long");
  });

  test("a sign-in that is wrong, too weak or from another site", async () => {
    expect((await flow.signIn("wrong")).status).toBe(403);
    expect((await flow.signIn(await edge.createToken("*:read"))).status).toBe(403);
    expect((await flow.signIn(edge.token, { origin: "https://elsewhere.example" })).status).toBe(
      403,
    );
  });

  test("a decision that is forged, empty or repeated", async () => {
    const form = { ticket: await flow.ticket(), zone: "read" };
    expect((await flow.decide({ ...form, ticket: "guess" })).status).toBe(400);
    expect((await flow.decide(form, { origin: "null" })).status).toBe(403);
    expect(await (await flow.decide({ ...form, zone: "none" })).text()).toContain(
      "at least one area",
    );
    const denied = await flow.decide({ ...form, decision: "deny" });
    expect(denied.headers.get("location")).toMatch(/error=access_denied.*state=kept/);
    expect((await flow.decide(form)).status).toBe(400);
  });

  test("registrations past the limits of size and rate", async () => {
    const padded = (bytes) =>
      fetch(`${edge.url}/_edge/oauth/register`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ redirect_uris: [REDIRECT] }).padEnd(bytes),
      });
    expect([(await padded(16_384)).status, (await padded(16_385)).status]).toEqual([201, 413]);
    const statuses = [];
    const oneNetwork = Array.from({ length: 31 }, (_, n) => `2001:db8:0:1::${n + 1}`);
    for (const address of [...oneNetwork, "2001:db8:0:2::1"]) {
      statuses.push((await flow.register({}, { "x-real-ip": address })).status);
    }
    expect(statuses).toEqual([...Array(30).fill(201), 429, 201]);
  });
});

describe("in time", () => {
  const HOUR = 3600;

  /** Brings the expiries of tickets, tokens and grants closer, as if `seconds` had gone by. */
  async function pass(seconds) {
    await Promise.all([edge.processes.api.stop(), edge.processes.mcp.stop()]);
    change("*AgentState", `UPDATE state SET expiresAt = expiresAt - ${seconds * 1000}`);
    change("*Zone", `UPDATE grants SET expiresAt = expiresAt - ${seconds * 1000}`);
    await edge.restart();
  }

  test("a consent page and a code last ten minutes", async () => {
    const tickets = [await flow.ticket(), await flow.ticket()];
    const codes = [await flow.code({ zone: "read" }), await flow.code({ zone: "read" })];
    const use = async (at) => [
      (await flow.decide({ ticket: tickets[at], zone: "read" })).status,
      (await flow.exchange(codes[at])).status,
    ];
    await pass(9 * 60);
    expect(await use(0)).toEqual([303, 200]);
    await pass(61);
    expect(await use(1)).toEqual([400, 400]);
  });

  test("an access token lasts an hour, and its refresh token gives another", async () => {
    const { access_token, refresh_token, expires_in } = await flow.grant({ zone: "read" });
    expect(expires_in).toBe(HOUR);
    await pass(HOUR - 60);
    expect(await isAdmitted(access_token)).toBe(true);
    await pass(61);
    expect(await isAdmitted(access_token)).toBe(false);
    const renewed = await (await flow.refresh(refresh_token)).json();
    expect(await isAdmitted(renewed.access_token)).toBe(true);
  });

  test("a grant lasts 30 days from its last refresh", async () => {
    const [used, idle] = [await flow.grant({ zone: "read" }), await flow.grant({ zone: "read" })];
    await pass(719 * HOUR);
    const { refresh_token } = await (await flow.refresh(used.refresh_token)).json();
    await pass(2 * HOUR);
    expect(await grantIds()).toEqual([idOf(used)]);
    expect((await flow.refresh(idle.refresh_token)).status).toBe(400);
    expect((await flow.refresh(refresh_token)).status).toBe(200);
  });
});

test("the audit log has who ran what, page by page, and no credential", async () => {
  const tokens = await flow.grant({ cache: "write" });
  const agent = await connectAgent(edge.url, tokens.access_token);
  const secrets = [
    edge.token,
    await edge.createToken("zone:read"),
    tokens.refresh_token,
    "upstream/secret",
    "upstream%2Fsecret",
  ];
  await agent.execute(`// ${secrets.join(" ")}\nawait ${PURGE}`);
  await refusalOf(
    agent,
    `api.request({ method: "GET", path: "/user/tokens", query: { page: 7 } })`,
  );

  const list = (more = "") =>
    edge.api("GET", `/audit/executions?caller=${idOf(tokens)}&per_page=1${more}`);
  const newest = await list();
  expect(newest.result).toMatchObject([
    { failed: true, requests: [{ method: "GET", path: "/user/tokens" }] },
  ]);
  const older = await list(`&cursor=${newest.body.result_info.cursor}`);
  expect(older.body.result_info.cursor).toBeUndefined();
  expect(older.result).toMatchObject([
    {
      caller: { name: "Test app" },
      code: `// ${secrets.map(() => "[redacted]").join(" ")}\nawait ${PURGE}`,
      duration_ms: expect.any(Number),
      requests: [{ target: "api.edge", method: "POST", write: true, status: 200 }],
    },
  ]);
});

test("the audit log keeps 300 characters of a path", async () => {
  const agent = await connectAgent(edge.url, edge.token);
  await agent.run(`for (const length of [300, 301])
    await api.request({ path: "/".padEnd(length, "x") }).catch(() => {})`);
  const [{ requests }] = (await edge.api("GET", "/audit/executions")).result;
  expect(requests.map(({ path }) => path.length)).toEqual([300, 300]);
});

test("the audit log keeps 30 days, and there can be 1,000 grants", async () => {
  const agent = await connectAgent(edge.url, edge.token);
  for (const hours of [719, 721]) await agent.run(String(hours));
  const granted = (await grantIds()).length;

  // Neither state can be reached in a test's time, so it is written while the API is down.
  await edge.processes.api.stop();
  change(
    "*AuditLog",
    `UPDATE entries SET startedAt = startedAt - 3600000 * (json ->> 'code')
    WHERE json ->> 'code' IN ('719', '721')`,
  );
  change(
    "*Zone",
    `WITH RECURSIVE n(i) AS (SELECT ${granted + 1} UNION ALL SELECT i + 1 FROM n WHERE i < 999)
    INSERT INTO grants SELECT i, '', '', '', '[]', 'admin', 0, ${Date.now() + 3_600_000}, NULL FROM n`,
  );
  await edge.restart();

  const codes = (await edge.api("GET", "/audit/executions")).result.map(({ code }) => code);
  expect([codes.includes("719"), codes.includes("721")]).toEqual([true, false]);
  const allow = async () =>
    (await flow.decide({ ticket: await flow.ticket(), zone: "read" })).status;
  expect([await allow(), await allow()]).toEqual([303, 409]);
});

/** Runs `sql` on the database of the one Durable Object in the folder that the pattern names. */
function change(folder, sql) {
  const [file] = globSync(`${edge.dataFolder}/**/${folder}/${"?".repeat(64)}.sqlite`);
  const database = new DatabaseSync(file);
  database.exec(sql);
  database.close();
}
