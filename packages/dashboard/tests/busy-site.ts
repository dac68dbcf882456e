import { startDemoSite } from "@selvedge/demo";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { expect, vi } from "vitest";

export const LONG_PATH =
  "/wp-content/uploads/2026/03/indigo_selvedge_denim_14oz_shuttle_loom_detail_9f86d081884c7d65-2048x1365.jpg";
const LONG_NAME = "Requests from the office and the warehouse, except for the nightly stock import";
const LONG_EXPRESSION = `(http.request.uri.path eq "${LONG_PATH}" and not ip.src in {192.0.2.0/24 2001:db8::/32}) or http.user_agent contains "StockImporter/2.1"`;
const LIST = "addresses_of_the_office_and_of_every_warehouse";

const post = async (url: string, body: unknown, headers = {}) =>
  (await fetch(url, { method: "POST", body: JSON.stringify(body), headers })).text();

async function write(edge: TestSelvedge, method: string, path: string, body: unknown) {
  const reply = await edge.api(method, path, body);
  expect(reply.body.errors).toEqual([]);
  return reply.result;
}

async function addRules(edge: TestSelvedge) {
  const lists = `/accounts/${edge.accountId}/rules/lists`;
  const moved = (n: number) =>
    `example.com${LONG_PATH}${n},https://example.org${LONG_PATH},308,TRUE`;
  for (const [name, kind, line] of [
    [LIST, "ip", (n: number) => `2001:db8:85a3:8d3:1319:8a2e:370:${n} # ${LONG_NAME}`],
    ["moved", "redirect", moved],
  ] as const) {
    const { id } = await write(edge, "POST", lists, { name, kind });
    const lines = Array.from({ length: 12 }, (_, n) => line(n));
    await write(edge, "POST", `${lists}/${id}/items`, lines.join("\n"));
  }
  const long = { description: LONG_NAME, expression: LONG_EXPRESSION };
  for (const { name, templates } of (await edge.api("GET", "Z/rulesets/phases")).result) {
    if (name === "http_request_redirect" || name === "http_request_origin") continue;
    await write(edge, "POST", `Z/rulesets/phases/${name}/entrypoint/rules`, {
      ...templates[0],
      ...long,
    });
  }
  await write(edge, "POST", "Z/rulesets/phases/http_request_firewall_custom/entrypoint/rules", {
    expression: 'http.request.uri.path eq "/challenged"',
    action: "challenge",
  });
  await write(edge, "POST", "Z/pagerules", {
    targets: [{ constraint: { operator: "matches", value: `*example.com${LONG_PATH}*` } }],
    actions: [{ id: "forwarding_url", value: { url: `https://example.org${LONG_PATH}` } }],
  });
}

async function addTraffic(edge: TestSelvedge) {
  const attack = `${LONG_PATH}.php?search_terms=1'+union+select+password+from+users--`;
  const paths = ["/assets/logo.svg", "/photos/denim.jpg", LONG_PATH, attack];
  const phases = { lcpTtfb: 200, lcpLoadDelay: 300, lcpLoadTime: 5400, lcpRenderDelay: 100 };
  const lcpElement = "main>div.wp-block-group>figure.wp-block-image>img.wp-image-20481";
  for (let visit = 0; visit < 6; visit++) {
    for (const path of [`/?utm_source=${visit}`, ...paths]) {
      await (await fetch(edge.url + path)).bytes();
    }
    await post(`${edge.url}/_edge/vitals`, {
      version: 1,
      path: visit % 2 ? "/" : LONG_PATH,
      cacheStatus: visit % 2 ? "hit" : "miss",
      experiment: `rocket_loader:${visit % 2 ? "on" : "off"}`,
      ...{ lcp: 6000, fcp: 900, inp: 120, cls: 0.02, ttfb: 200, lcpElement, ...phases },
    });
  }
  const rates = { downloadBps: 94e7, uploadBps: 41e6, latencyMs: 19, jitterMs: 2.5 };
  await post(`${edge.url}/_edge/speed/results`, { version: 1, client: "browser", ...rates });
  for (const dataset of ["http", "firewall", "vitals", "speed"]) {
    const events = async () => (await edge.api("GET", `Z/analytics/${dataset}/events`)).result.rows;
    await vi.waitFor(async () => expect(await events()).not.toEqual([]), 60_000);
  }
}

/** Registers an app and grants it access. Gives the address of its consent page. */
async function connectApp(edge: TestSelvedge): Promise<string> {
  const oauth = `${edge.url}/_edge/oauth`;
  const app = { redirect_uris: [`${edge.url}/about`], token_endpoint_auth_method: "none" };
  const json = { "content-type": "application/json" };
  const registered = await post(`${oauth}/register`, { ...app, client_name: LONG_NAME }, json);
  const url = `${oauth}/authorize?${new URLSearchParams({
    client_id: JSON.parse(registered).client_id,
    redirect_uri: `${edge.url}/about`,
    response_type: "code",
    code_challenge: "a".repeat(43),
    code_challenge_method: "S256",
  })}`;
  const send = async (to: string, form: Record<string, string>) =>
    (await fetch(to, { method: "POST", body: new URLSearchParams(form) })).text();
  const [, ticket = ""] =
    /"ticket" value="(.+?)"/.exec(await send(url, { token: edge.token })) ?? [];
  const access = { cache: "write", analytics: "read", "rules.transforms": "write", speed: "read" };
  await send(`${oauth}/decision`, { ticket, decision: "allow", ...access });
  return url;
}

/** Leaves a run in the audit log, and its purge waiting for approval. */
async function runAgent(edge: TestSelvedge) {
  const code = `async () => {
    await api.request({ path: "/zones/" + zoneId + "/settings/ignored_query_parameters" });
    await api.request({ method: "POST", path: "/zones/" + zoneId + "/purge_cache", body: { files: ["https://example.com${LONG_PATH}"] } });
  }`;
  const call = { method: "tools/call", params: { name: "execute", arguments: { code } } };
  await post(
    `${edge.url}/mcp`,
    { jsonrpc: "2.0", id: 1, ...call },
    {
      authorization: `Bearer ${await edge.createToken("*:write")}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
  );
}

/** An install with something on every page, in names and paths as long as real ones get. */
export async function startBusySite() {
  const demo = await startDemoSite();
  const config = { codemode: { edge: { approve: ["POST */purge_cache"] } } };
  const edge = await startSelvedge({ origin: demo.url, config });
  for (const [id, value] of Object.entries({
    web_vitals: "on",
    firewall_event_details: "on",
    speed_experiment: { rewrite: "rocket_loader", percent: 50 },
    speed_test_budget: 20,
  })) {
    await write(edge, "PATCH", `Z/settings/${id}`, { value });
  }
  await write(edge, "PUT", `Z/hash_lists/${LIST}`, { description: LONG_NAME });
  const scopes = ["cache.purge:write", "rules.transforms:write", "analytics:read", "audit:read"];
  await write(edge, "POST", "/user/tokens", { name: LONG_NAME, scopes });
  await addRules(edge);
  const [consentUrl] = await Promise.all([connectApp(edge), addTraffic(edge), runAgent(edge)]);
  return { edge, consentUrl, stop: () => Promise.all([edge.stop(), demo.close()]) };
}
