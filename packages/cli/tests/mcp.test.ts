import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CLI, startOrigin } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";

test("a client that leaves before its answer ends the command cleanly", async () => {
  const silent = await startOrigin(() => {});
  onTestFinished(() => silent.close());
  const child = spawn(process.execPath, [CLI, "mcp", "--url", silent.url], {
    env: { SELVEDGE_TOKEN: "token" },
  });
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`);
  await once(silent.server, "request");
  child.stdin.end();
  const [[code], errors] = await Promise.all([once(child, "close"), text(child.stderr)]);
  expect({ code, errors }).toEqual({ code: 0, errors: "" });
});
