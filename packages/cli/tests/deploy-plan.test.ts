import { parseConfig } from "@selvedge/config";
import { expect, onTestFinished, test, vi } from "vitest";
import { Account } from "../src/deploy/account.ts";
import { attachDomains } from "../src/deploy/domains.ts";
import { ignoredKeys, obstacles, planOf } from "../src/deploy/plan.ts";
import { startMockCloudflare } from "./mock-cloudflare.ts";

const origin = "https://origin.example.com";
const routes = [{ pattern: "*example.com/*", zone_name: "example.com" }];
const configOf = (keys) => parseConfig(keys, "test");

test.each([
  ...[
    "http://192.0.2.1",
    "http://[2001:db8::1]",
    "http://0x7f.1",
    "http://LOCALHOST.:8000",
    "http://app.localhost",
    "http://app:8000",
    "http://app.internal",
    "unix:app.sock",
  ].map((url) => [{ origin: url }, "cannot reach"]),
  [
    { origin, origins: { spare: { urls: [origin, "http://10.0.0.3"] } } },
    "reach the origin http://10",
  ],
  [{ origins: { default: { urls: [origin], ca: "ca.pem" } } }, "private CA"],
  [{ origin, origin_host: "visitor" }, "its own Host"],
  [{ origin, deploy: { domains: ["origin.example.com"] } }, "would ask itself"],
  [{ origin, hosts: ["example.com"], deploy: { domains: ["www.example.com"] } }, "421"],
  [{ origin, admin_hosts: ["edge.example.org"], deploy: { routes } }, "No name in admin_hosts"],
  [{ deploy: { routes, domains: ["www.example.org"] } }, "would have no origin"],
])("refuses %j", (keys, reason) => {
  expect(obstacles(configOf(keys))).toEqual([expect.stringContaining(reason)]);
});

test.each([
  [{ deploy: { routes } }, "selvedge.me.workers.dev", true, false],
  [{ origin, deploy: { domains: ["example.com"] } }, "selvedge.me.workers.dev", true, false],
  [{ admin_hosts: ["edge.example.com"], deploy: { routes } }, "edge.example.com", false, false],
  [{ origin }, "selvedge-admin.me.workers.dev", true, true],
  [{ origin, hosts: ["selvedge.me.workers.dev"] }, "selvedge-admin.me.workers.dev", true, true],
  [{ origin, admin_hosts: ["selvedge.me.workers.dev"] }, "selvedge.me.workers.dev", true, false],
])("gives the owner of %j a way in", (keys, adminHost, isOnWorkersDev, needsAdminWorker) => {
  expect(obstacles(configOf(keys))).toEqual([]);
  const plan = planOf(configOf(keys), "me.workers.dev");
  expect(plan).toMatchObject({ adminHost, isOnWorkersDev, needsAdminWorker });
});

test("leaves out a header that any visitor could send, and says so", () => {
  const config = configOf({ origin, client_ip_header: "x-client", port: 80 });
  expect(ignoredKeys(config)).toEqual(["port", "client_ip_header"]);
  expect(planOf(config, "me.workers.dev").config).not.toHaveProperty("client_ip_header");
});

test("replaces a DNS record or another Worker's domain only with leave, and keeps its own", async () => {
  const cloudflare = await startMockCloudflare();
  onTestFinished(() => Promise.all([cloudflare.close(), vi.unstubAllEnvs()]));
  vi.stubEnv("CLOUDFLARE_API_BASE_URL", cloudflare.env.CLOUDFLARE_API_BASE_URL);
  const account = new Account("mock", { token: "mock" });
  const attach = (script, mayReplace) =>
    attachDomains(account, script, ["example.com"], mayReplace);

  cloudflare.dns["example.com"] = { address: "192.0.2.1" };
  await expect(attach("shop", false)).rejects.toThrow(/has a DNS record.*--replace-dns/s);
  expect(cloudflare.dns["example.com"]).toEqual({ address: "192.0.2.1" });
  await attach("shop", true);
  await attach("shop", false);
  await expect(attach("selvedge", false)).rejects.toThrow("belongs to the Worker shop");
  expect(cloudflare.dns["example.com"]).toEqual({ service: "shop" });
  await attach("selvedge", true);
  expect(cloudflare.dns["example.com"]).toEqual({ service: "selvedge" });
});
