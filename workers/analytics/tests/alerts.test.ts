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
  expect((await selvedge.api("GET", "Z/alerts")).result.webhooks).toEqual([
    { name: "broken", waiting: 4 },
    { name: "ops", waiting: 0 },
  ]);
  expect((await selvedge.api("POST", "Z/alerts/test")).result).toEqual([
    { name: "broken", failure: "its variable holds no HTTP or HTTPS URL" },
    { name: "ops", failure: null },
  ]);
  expect(heard().at(-1)).toBe("test began");
  const logs = selvedge.logs.join("\n");
  expect(logs).toContain("it answered 307");
  expect(logs).toContain("holds no HTTP or HTTPS URL");
  expect(logs).not.toContain("s3cret");
}, 120_000);

test("a fall in the hit ratio shows with no webhook, and a test says that there is none", async () => {
  const origin = await startOrigin((_, response) =>
    response.writeHead(200, { "cache-control": "max-age=3600" }).end(),
  );
  const config = { alerts: { window_seconds: 8, hit_ratio: { min_requests: 10 } } };
  const selvedge = await startSelvedge({ origin: origin.url, processes: ["analytics"], config });
  onTestFinished(async () => {
    await Promise.all([selvedge.stop(), origin.close()]);
  });
  const active = async () => (await selvedge.api("GET", "Z/alerts")).result.active;

  for (let i = 0; i < 40; i++) await (await fetch(`${selvedge.url}/popular`)).text();
  expect(await active()).toEqual([]);
  const afterMisses = async () => {
    for (let i = 0; i < 3; i++)
      await (await fetch(`${selvedge.url}/${crypto.randomUUID()}`)).text();
    return active();
  };
  await expect
    .poll(afterMisses, PATIENCE)
    .toEqual([{ alert: "hit_ratio", summary: expect.stringContaining("The hit ratio fell from") }]);
  expect((await selvedge.api("POST", "Z/alerts/test")).status).toBe(400);
}, 90_000);
