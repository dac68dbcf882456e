import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { download } from "@selvedge/cli/codemode/model";
import { startSelvedge, temporaryFolder } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { connectAgent } from "./agent.ts";

test("search comes to rank by meaning, with the hub's model in a folder", async () => {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  // One word in fifty is enough here, and takes a fiftieth of the time.
  const kept = /^(\[.*|car|automobile|doctor|physician)$/;
  const tokens = String(await download("vocab.txt")).split("\n");
  writeFileSync(
    join(path, "vocab.txt"),
    tokens.map((token, at) => (kept.test(token) || at % 50 === 0 ? token : "")).join("\n"),
  );
  writeFileSync(join(path, "model.onnx"), await download("onnx/model_quantized.onnx"));
  const paths = {
    "/cars": { get: { summary: "List cars" } },
    "/doctors": { get: { summary: "List doctors" } },
  };
  writeFileSync(join(path, "town.json"), JSON.stringify({ openapi: "3.1.0", paths }));

  const town = { spec: join(path, "town.json"), base_url: "https://town.invalid" };
  const config = { default_api: "town", apis: { town }, codemode: { model: path } };
  const edge = await startSelvedge({ processes: ["mcp", "sandbox"], config });
  onTestFinished(edge.stop);
  const agent = await connectAgent(edge.url, edge.token);
  const code = `["automobiles", "physicians"].map((words) => spec.search(words)[0]?.path)`;
  await expect
    .poll(() => agent.search(code), { timeout: 240_000, interval: 2000 })
    .toMatchObject({ value: ["/cars", "/doctors"], notes: "" });
});
