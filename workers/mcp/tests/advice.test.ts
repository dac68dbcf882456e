import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { connectAgent } from "./agent.ts";

test("an agent sends the calls of a piece of advice as they are, and later undoes it", async () => {
  const origin = await startOrigin((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("About us"),
  );
  const processes = ["analytics", "mcp", "sandbox"];
  const edge = await startSelvedge({ origin: origin.url, processes });
  onTestFinished(() => Promise.all([edge.stop(), origin.close()]));
  const token = await edge.createToken("analytics:read", "rules.cache:write");
  const agent = await connectAgent(edge.url, token);

  async function visit() {
    const response = await fetch(`${edge.url}/about`);
    await response.text();
    return response.headers.get("cf-cache-status");
  }
  const sendAll = (list, calls) =>
    agent.run(`async () => {
      const { result } = await api.request({ path: "/zones/" + zoneId + "/analytics/${list}" });
      for (const entry of result) for (const call of entry.${calls}) await api.request(call);
      return result.map(({ kind }) => kind);
    }`);

  expect([await visit(), await visit()]).toEqual(["DYNAMIC", "DYNAMIC"]);
  const KINDS = ["no_freshness_information"];
  await expect.poll(() => sendAll("advice", "actions"), { timeout: 20_000 }).toEqual(KINDS);
  await expect.poll(visit).toBe("HIT");
  expect(await sendAll("advice/applied", "undo")).toEqual(KINDS);
  expect(await visit()).toBe("DYNAMIC");
}, 60_000);
