import { rmSync } from "node:fs";
import { join } from "node:path";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, expect } from "vitest";

export const CUSTOM = "http_request_firewall_custom";

// Importing this starts a Selvedge for the test file, and stops it afterwards.
export let edge: TestSelvedge;
export let sdk: Cloudflare;
export let zone_id: string;
export let account_id: string;
export let LISTS: string;

beforeAll(async () => {
  edge = await startSelvedge({ processes: [], config: { client_ip_header: "x-client" } });
  sdk = new Cloudflare({ apiToken: edge.token, baseURL: `${edge.url}/client/v4`, maxRetries: 0 });
  ({ zoneId: zone_id, accountId: account_id } = edge);
  LISTS = `/accounts/${account_id}/rules/lists`;
});
afterAll(() => edge.stop());

export const errorsOf = ({ body }) => body.errors.map(({ message }) => message);
export const address = (n: number) => `10.${n >> 16}.${(n >> 8) & 255}.${n & 255}`;
export const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

export async function create(name: string, kind = "ip") {
  const list = `${LISTS}/${(await edge.api("POST", LISTS, { name, kind })).result.id}`;
  return { list, items: `${list}/items` };
}

export async function block(expression: string) {
  const rules = [{ action: "block", expression }];
  const { status } = await edge.api("PUT", `Z/rulesets/phases/${CUSTOM}/entrypoint`, { rules });
  expect(status).toBe(200);
}

export async function isBlocked(ip: string): Promise<boolean> {
  const response = await fetch(edge.url, { headers: { "x-client": ip } });
  await response.text();
  expect([200, 403]).toContain(response.status);
  return response.status === 403;
}

/** Stops the Workers, changes what is on disk, and starts them again. */
export async function whileStopped(change: () => void) {
  await Promise.all(Object.values(edge.processes).map((each) => each.stop()));
  change();
  await edge.restart();
}

export const erase = (folder: string) => rmSync(join(edge.dataFolder, folder), { recursive: true });
