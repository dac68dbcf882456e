import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";

test("a webhook that hangs and then fails is given up on, and gets the next message", async () => {
  let isDown = true;
  const origin = await startOrigin((_, response) => response.writeHead(isDown ? 500 : 200).end());
  const heard: string[] = [];
  const receiver = await startOrigin(async (request, response) => {
    const { state } = await new Response(request).json();
    if (heard.push(state) > 1) response.writeHead(state === "began" ? 503 : 200).end();
  });
  const alerts = {
    webhooks: { ops: { url_env: "OPS" } },
    window_seconds: 5,
    origin_errors: { min_errors: 1 },
  };
  const selvedge = await startSelvedge({
    origin: origin.url,
    processes: ["analytics"],
    env: { OPS: receiver.url },
    config: { alerts },
  });
  onTestFinished(async () => {
    await Promise.all([selvedge.stop(), origin.close(), receiver.close()]);
  });
  const heardAfterVisit = async () => {
    await (await fetch(selvedge.url)).text();
    return heard;
  };

  await expect.poll(heardAfterVisit, { interval: 1000 }).toContain("began");
  isDown = false;
  // The pauses add up to 127 s.
  await expect.poll(heardAfterVisit, { interval: 1000, timeout: 240_000 }).toContain("ended");
  expect(heard).toEqual([...Array(8).fill("began"), "ended"]);
  const logs = selvedge.logs.join("\n");
  expect(logs).toContain("it did not answer in time");
  expect(logs).toContain("alerts.message_dropped");
});
