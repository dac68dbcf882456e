import { json } from "node:stream/consumers";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";

const PATIENCE = { timeout: 30_000, interval: 200 };

test("a webhook hears once of each beginning and end, through a redirect and a restart", async () => {
  let isDown = true;
  const origin = await startOrigin((request, response) => {
    if (!isDown) response.end("well");
    else if (request.url === "/reset") request.socket.destroy();
    else response.writeHead(500).end();
  });
  const posts: { path: string | undefined; body: Record<string, string> }[] = [];
  const receiver = await startOrigin(async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as Record<string, string>;
    posts.push({ path: request.url, body });
    response.writeHead(posts.length === 1 ? 307 : 200, { location: "/elsewhere" }).end();
  });
  const selvedge = await startSelvedge({
    origin: origin.url,
    processes: ["analytics"],
    env: { OPS: `${receiver.url}/s3cret`, BROKEN: "chat.example/s3cret" },
    config: {
      zone_name: "shop.example",
      alerts: {
        webhooks: { broken: { url_env: "BROKEN" }, ops: { url_env: "OPS" } },
        window_seconds: 10,
        origin_errors: { min_errors: 4 },
        attacks: { min_requests: 4 },
      },
    },
  });
  onTestFinished(async () => {
    await Promise.all([selvedge.stop(), origin.close(), receiver.close()]);
  });
  const visit = (...paths: string[]) =>
    Promise.all(paths.map(async (path) => (await fetch(selvedge.url + path)).text()));
  const heard = () => posts.map(({ body }) => `${body.alert} ${body.state}`);

  await visit("/a", "/b", "/c", "/reset");
  await expect.poll(heard, PATIENCE).toHaveLength(2);
  expect(posts[1]).toEqual(posts[0]);
  expect(posts[0]?.body).toMatchObject({
    text: "[shop.example] The origin is failing: 4 of 4 requests to it failed in the last 10 s.",
    site: "shop.example",
  });

  const rules = [{ expression: 'http.request.uri.path eq "/closed"', action: "block" }];
  const phase = "Z/rulesets/phases/http_request_firewall_custom/entrypoint";
  expect((await selvedge.api("PUT", phase, { rules })).status).toBe(200);
  await selvedge.restart();
  await visit("/a", "/b", "/c", "/d", ...Array(4).fill("/closed"));
  // No request follows the burst, so only the alarm can end it.
  await expect.poll(heard, PATIENCE).toContain("attacks ended");

  isDown = false;
  await visit("/a");
  await expect.poll(heard, PATIENCE).toContain("origin_errors ended");
  expect(heard().slice(1)).toEqual([
    "origin_errors began",
    "attacks began",
    "attacks ended",
    "origin_errors ended",
  ]);
  expect(new Set(posts.map(({ path }) => path))).toEqual(new Set(["/s3cret"]));
  const logs = selvedge.logs.join("\n");
  expect(logs).toContain("it answered 307");
  expect(logs).toContain("holds no HTTP or HTTPS URL");
  expect(logs).not.toContain("s3cret");
}, 120_000);
