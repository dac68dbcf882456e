import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { WORKER_NAMES } from "../src/workers.ts";
import { startMockCloudflare } from "./mock-cloudflare.ts";

const home = temporaryFolder();
let cloudflare;
beforeAll(async () => {
  cloudflare = await startMockCloudflare();
});
afterAll(() => Promise.all([home.remove(), cloudflare.close()]));

const CONFIG = `origin = "https://origin.example.com"
[mcp_servers.docs]
url = "https://docs.example.com/mcp"
bearer_env = "DOCS_TOKEN"
`;

function deploy(config, args, env = {}) {
  writeFileSync(join(home.path, "selvedge.toml"), config);
  const all = { ...cloudflare.env, SELVEDGE_TOKEN: "", WRANGLER_LOG_PATH: home.path, ...env };
  return runCli(["deploy", ...args], { cwd: home.path, env: all });
}

test("a dry run measures every Worker and sends nothing", async () => {
  const { code, stdout } = await deploy("", ["--dry-run"]);
  expect(code).toBe(0);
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

test("each Worker goes up after those it binds to, with its own secrets, and one is public", async () => {
  const { code, stdout, stderr } = await deploy(CONFIG, [], { DOCS_TOKEN: "docs-secret" });
  expect(code, stderr).toBe(0);
  const { uploads, workersDev, namespaces } = cloudflare;
  const order = uploads.map(({ script }) => script);
  expect(order).toHaveLength(WORKER_NAMES.length);

  const bound = (type) =>
    uploads.flatMap(({ script, metadata }) =>
      metadata.bindings.filter((each) => each.type === type).map((each) => ({ script, ...each })),
    );
  for (const { script, service } of bound("service")) {
    expect(order.slice(0, order.indexOf(script))).toContain(service);
  }
  const adminToken = readFileSync(join(home.path, ".selvedge/deployed/admin-token"), "utf8").trim();
  expect(bound("secret_text")).toMatchObject([
    { script: "selvedge-api", name: "SELVEDGE_TOKEN", text: adminToken },
    { script: "selvedge-mcp", name: "SECRET_DOCS_TOKEN", text: "docs-secret" },
  ]);
  expect(stdout + stderr).not.toMatch(new RegExp(`docs-secret|${adminToken}`));
  expect(bound("kv_namespace").map((each) => each.namespace_id)).toEqual(
    namespaces.map(({ id }) => id),
  );
  expect(Object.keys(workersDev).filter((script) => workersDev[script])).toEqual(["selvedge"]);
  expect(uploads.at(-1).modules).toContainEqual(expect.stringMatching(/^attack-score.*\.wasm$/));
});
