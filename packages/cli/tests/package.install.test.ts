import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { spawnServer, startOrigin, temporaryFolder } from "@selvedge/testing";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { connectAgent } from "../../../workers/mcp/tests/agent.ts";
import { ROOT } from "../src/workers.ts";
import { wranglerDev } from "./wrangler-dev.ts";

const TOKEN = "installed";
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });

function install(source) {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  run(path, "npm", "init", "--yes");
  run(path, "npm", "install", "--silent", source);
  return path;
}

async function expectEverythingServed(cwd) {
  const picture = { width: 64, height: 32, channels: 3, background: "teal" };
  const png = await sharp({ create: picture }).png().toBuffer();
  const origin = await startOrigin((_, res) => res.setHeader("content-type", "image/png").end(png));
  onTestFinished(origin.close);
  // A PATH with Node and the system's shell, and no Rust.
  const env = { PATH: `${dirname(process.execPath)}:/bin`, SELVEDGE_TOKEN: TOKEN };
  const command = ["npx", "--no", "selvedge", "start", "--origin", origin.url, "--port", "0"];
  const { url, stop } = await spawnServer(command, { cwd, env });
  onTestFinished(() => stop("SIGKILL"));

  for (const path of ["/_edge/health", "/_edge/", "/_edge/speed", "/__down?bytes=10"]) {
    expect((await fetch(url + path)).status, path).toBe(200);
  }
  const resized = await fetch(`${url}/cdn-cgi/image/width=16,format=avif/a.png`);
  expect(await sharp(await resized.bytes()).metadata()).toMatchObject({
    format: "heif",
    width: 16,
  });

  const agent = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  await agent.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  const code = `async () => (await api.request({
    method: "POST", path: "/zones/" + zoneId + "/waf/score", body: { inputs: ["hello"] },
  })).result[0].class`;
  const reply = await agent.callTool({ name: "execute", arguments: { code } });
  expect(reply.content[0].text).toBe('"clean"');
  await agent.close();
}

test("the tarball serves everything from an empty folder", async () => {
  const tarball = run(ROOT, "./run", "pack").trim();
  expect(readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".tgz"))).toHaveLength(1);
  await expectEverythingServed(install(tarball));
});

test("the Code Mode example type-checks and runs on the tarball alone", async () => {
  const cwd = install(run(ROOT, "./run", "pack").trim());
  cpSync(join(ROOT, "packages/codemode/example"), cwd, { recursive: true });
  const workersTypes = join(ROOT, "node_modules/@cloudflare/workers-types/index.d.ts");
  const flags = ["--noEmit", "--strict", "--lib", "esnext", "--module", "preserve"];
  run(cwd, "tsc", ...flags, workersTypes, "env.d.ts", "worker.ts");
  const compile = `const { compileSpec } = await import("selvedge/codemode/compile");
    process.stdout.write(compileSpec("openapi: 3.1.0").subarray(0, 4))`;
  expect(run(cwd, "node", "--eval", compile)).toBe("SOIX");

  const library = await startOrigin(({ headers }, res) => res.end(headers.authorization));
  onTestFinished(library.close);
  const vars = ["--var", `API_URL:${library.url}`, "--var", "API_TOKEN:the-secret"];
  const agent = await connectAgent(await wranglerDev(cwd, cwd, vars), "");
  expect(await agent.find('spec.search("books")[0].path')).toBe("/books");
  expect(await agent.run('(await api.request({ path: "/books" })).result')).toBe(
    "Bearer [redacted]",
  );
});

test("an install from the git repository builds and serves everything", async () => {
  await expectEverythingServed(install(`git+file://${ROOT}`));
});
