import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { connectAgent } from "../../workers/mcp/tests/agent.ts";
import { PAGE, recordedRequests, startSite } from "./site.ts";

const IMAGE = "/cdn-cgi/image/width=50/photo";
let site;
let edge;
let visits = 0;
let serial = 0;

async function visit(path) {
  const response = await fetch(edge.url + path);
  visits++;
  return {
    status: response.status,
    cache: response.headers.get("cf-cache-status"),
    text: await response.text(),
  };
}

beforeAll(async () => {
  site = await startSite();
  // With spare sandboxes, the loss of the first would not show.
  // A script waits for a sandbox 20 s longer than it may run.
  const codemode = { sandboxes: 1, timeout_ms: 5_000 };
  edge = await startSelvedge({ origin: site.url, config: { codemode } });
  const rules = [{ action: "block", expression: 'http.request.uri.path eq "/blocked"' }];
  await edge.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules });
  for (const path of ["/page", IMAGE]) {
    await vi.waitUntil(async () => (await visit(path)).cache === "HIT", 20_000);
  }
});
afterAll(() => Promise.all([edge.stop(), site.close()]));

async function expectSiteServed() {
  expect(await visit("/page")).toEqual({ status: 200, cache: "HIT", text: PAGE });
  expect(await visit(IMAGE)).toMatchObject({ status: 200, cache: "HIT" });
  expect((await visit("/blocked")).status).toBe(403);
}

const statusOf = async (reply) => (await reply).status;

/** For each process, a use that needs it, which gives an HTTP status. */
const USES = {
  api: () => statusOf(edge.api("GET", "/zones")),
  analytics: () => statusOf(edge.api("GET", "Z/analytics/http")),
  matcher: () => statusOf(edge.api("GET", "Z/hash_lists")),
  images: () => statusOf(visit(`/cdn-cgi/image/width=${100 + ++serial}/photo`)),
  mcp: () => statusOf(fetch(`${edge.url}/.well-known/oauth-protected-resource/mcp`)),
  sandbox: async () =>
    (await (await connectAgent(edge.url, edge.token)).execute("1")).isError ? 503 : 200,
};

test.each(Object.keys(USES))(
  "with %s down the site is served, and it comes back by itself",
  async (name) => {
    const process = edge.processes[name];
    await process.stop();
    await expectSiteServed();
    expect([502, 503]).toContain(await USES[name]());
    expect(await (await fetch(`${edge.url}/_edge/health`)).json()).toMatchObject({
      healthy: false,
    });

    // From here nothing but the supervisor brings it back.
    await process.start();
    process.kill();
    await expectSiteServed();
    await expect.poll(USES[name]).toBe(200);
    await expect.poll(() => statusOf(fetch(`${edge.url}/_edge/health`))).toBe(200);
  },
);

test("with the origin down, cached pages are served and others get a 502", async () => {
  const { port } = new URL(site.url);
  await site.close();
  await expectSiteServed();
  expect((await visit("/private")).status).toBe(502);
  site = await startSite(Number(port));
  expect((await visit("/private")).status).toBe(200);
});

test("no request went uncounted through any of that", async () => {
  await expect.poll(() => recordedRequests(edge), { timeout: 60_000 }).toBe(visits);
});

test("a frozen API holds no visitor for long", async () => {
  const { pid } = edge.processes.api;
  process.kill(pid, "SIGSTOP");
  try {
    await expect
      .poll(() => expectSiteServed().then(() => edge.logs.join()))
      .toContain("No answer in");
  } finally {
    process.kill(pid, "SIGCONT");
  }
});

test("a gateway that starts while the API is down still has the rules", async () => {
  await edge.processes.api.stop();
  await edge.processes.edge.stop();
  await edge.processes.edge.start();
  await expectSiteServed();
});
