import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, startOrigin, startSelvedge, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { stageAdminWorker } from "../src/deploy/stage.ts";
import { wrangler } from "../src/deploy/wrangler.ts";
import { WORKER_NAMES } from "../src/workers.ts";
import { startMockCloudflare } from "./mock-cloudflare.ts";

const home = temporaryFolder();
let cloudflare;
beforeAll(async () => {
  cloudflare = await startMockCloudflare();
});
afterAll(() => Promise.all([home.remove(), cloudflare.close()]));

const DOCS = `[mcp_servers.docs]
url = "https://docs.example.com/mcp"
bearer_env = "DOCS_TOKEN"
`;
const CONFIG = `origin = "https://origin.example.com"\n${DOCS}`;

function deploy(config, args, env = {}) {
  writeFileSync(join(home.path, "selvedge.toml"), config);
  const all = { ...cloudflare.env, SELVEDGE_TOKEN: "", WRANGLER_LOG_PATH: home.path, ...env };
  return runCli(["deploy", ...args], { cwd: home.path, env: all });
}

test("a dry run measures every Worker and sends nothing", async () => {
  const hub = await startOrigin((_, response) => response.writeHead(404).end());
  onTestFinished(() => hub.close());
  const download = vi.fn();
  hub.server.on("request", download);
  const online = { HF_HUB_OFFLINE: "", HF_ENDPOINT: hub.url };
  const { code, stdout } = await deploy("", ["--dry-run"], online);
  expect(code).toBe(0);
  expect(download).not.toHaveBeenCalled();
  expect(stdout.match(/MiB, starts in \d+ ms/g)).toHaveLength(WORKER_NAMES.length);
  expect(cloudflare.uploads).toEqual([]);
});

test("nothing is sent while a secret is missing or a limit is passed", async () => {
  expect((await deploy(CONFIG, [])).stderr).toContain("the environment variable DOCS_TOKEN");
  const long = `${CONFIG}headers = { x-long = "${"x".repeat(5_000)}" }`;
  const { stderr } = await deploy(long, [], { DOCS_TOKEN: "secret" });
  expect(stderr).toContain("bytes of configuration, over the limit of 5000");
  expect(cloudflare.uploads).toEqual([]);
});

test("each Worker goes up with its own secrets, on a route, and doctor follows", async () => {
  const config = `hosts = ["example.com"]
admin_hosts = ["edge.example.com"]
deploy.routes = [{ pattern = "example.com/*", zone_name = "example.com" }]
deploy.domains = ["edge.example.com"]
${DOCS}`;
  // As a run leaves it that fails at the API's upload.
  cloudflare.namespaces.push({ id: "left-behind", title: "selvedge-api-published" });
  cloudflare.dns["edge.example.com"] = { address: "192.0.2.1" };
  const local = await startSelvedge();
  onTestFinished(() => local.stop());
  const adminToken = local.token;
  mkdirSync(join(home.path, ".selvedge/deployed"), { recursive: true });
  writeFileSync(join(home.path, ".selvedge/deployed/admin-token"), adminToken);

  const flags = ["--replace-dns", "--url", local.url];
  const { code, stdout, stderr } = await deploy(config, flags, { DOCS_TOKEN: "docs-secret" });
  expect(code, stdout + stderr).toBe(0);
  const { uploads, workersDev, namespaces, latest } = cloudflare;
  const scripts = [...new Set(uploads.map(({ script }) => script))];
  expect(scripts).toHaveLength(WORKER_NAMES.length);

  const bound = (type) =>
    scripts.flatMap((script) =>
      latest(script)
        .bindings.filter((each) => each.type === type)
        .map((each) => ({ script, ...each })),
    );
  expect(bound("secret_text")).toMatchObject([
    { script: "selvedge-api", name: "SELVEDGE_TOKEN", text: adminToken },
    { script: "selvedge-mcp", name: "SECRET_DOCS_TOKEN", text: "docs-secret" },
  ]);
  expect(stdout + stderr).not.toMatch(new RegExp(`docs-secret|${adminToken}`));
  expect(bound("kv_namespace").map((each) => each.namespace_id)).toEqual(
    namespaces.map(({ id }) => id),
  );
  expect(bound("service").filter(({ name }) => name === "GATEWAY")).toMatchObject([
    { script: "selvedge-api", service: "selvedge", entrypoint: "PageAnalyzer" },
  ]);
  expect(scripts.filter((script) => workersDev[script])).toEqual([]);
  expect(cloudflare.routes).toMatchObject([{ pattern: "example.com/*" }]);
  expect(cloudflare.dns["edge.example.com"]).toEqual({ service: "selvedge" });
  expect(stdout).toMatch(/https:\/\/edge\.example\.com\/_edge\/.*No fault found/s);
  expect(latest("selvedge").observability).toMatchObject({ enabled: true });
  expect(uploads.find(({ script }) => script === "selvedge").modules).toContainEqual(
    expect.stringMatching(/^attack-score.*\.wasm$/),
  );
  expect(uploads[0].modules).toContainEqual(expect.stringMatching(/\.bin$/));
});

test("the dashboard's second name on workers.dev leads to the gateway", async () => {
  for (const [name, value] of Object.entries(cloudflare.env)) vi.stubEnv(name, value);
  await wrangler(["deploy"], await stageAdminWorker(home.path), { quiet: true });
  expect(cloudflare.latest("selvedge-admin").bindings).toMatchObject([{ service: "selvedge" }]);
  expect(cloudflare.workersDev["selvedge-admin"]).toBe(true);
});
