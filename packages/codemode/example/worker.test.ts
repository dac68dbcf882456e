import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startOrigin } from "@selvedge/testing";
import { buildWorkers } from "@selvedge/tooling/build-workers";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";

test("the example Worker serves its API to an MCP client", async () => {
  await buildWorkers(["sandbox"]); // This builds the guest too.
  const library = await startOrigin((request, response) => {
    response.setHeader("content-type", "application/json");
    const known = request.headers.authorization === "Bearer example-token";
    response.end(JSON.stringify(known ? [{ title: "Emma" }] : []));
  });
  onTestFinished(library.close);
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "worker.ts")],
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    write: false,
  });
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: true,
      script: outputFiles[0]?.text ?? "",
      compatibilityDate: "2026-12-01",
      workerLoaders: { LOADER: {} },
      bindings: { API_URL: library.url, API_TOKEN: "example-token" },
    }),
  );
  onTestFinished(() => miniflare.dispose());

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(await miniflare.ready));
  const call = async (name: string, code: string) =>
    (await client.callTool({ name, arguments: { code } })).content;

  expect(await call("search", 'async () => spec.search("books")[0].path')).toEqual([
    { type: "text", text: '"/books"' },
  ]);
  expect(
    await call("execute", 'async () => (await api.request({ path: "/books" })).result'),
  ).toEqual([{ type: "text", text: '[{"title":"Emma"}]' }]);
});
