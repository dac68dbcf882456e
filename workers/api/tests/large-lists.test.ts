import { setTimeout } from "node:timers/promises";
import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";

import {
  account_id,
  address,
  block,
  create,
  edge,
  erase,
  errorsOf,
  isBlocked,
  lines,
  sdk,
  whileStopped,
} from "./list-site.ts";

describe("a large list", () => {
  const SIZE = 30_000;
  const published = `; A blocklist\n${lines(SIZE, (n) => `${address(2 * n)} ; SBL${n}`)}\n192.0.2.0/24`;
  let list: string;
  let items: string;

  const find = async (search: string) =>
    (await edge.api("GET", `${items}?search=${search}`)).result;

  it("imports as it is published, or not at all", async () => {
    ({ list, items } = await create("large"));
    await block("ip.src in $large");
    expect(errorsOf(await edge.api("PUT", items, `${published}\n10.0.0.256`))).toEqual([
      `Line ${SIZE + 3}: "10.0.0.256" is not an IP address or CIDR range`,
    ]);
    expect(await isBlocked(address(0))).toBe(false);

    await edge.api("PUT", items, published);
    expect([await isBlocked(address(2 * SIZE - 2)), await isBlocked(address(1))]).toEqual([
      true,
      false,
    ]);
    expect(await find("sbl29999")).toMatchObject([{ ip: address(59_998), comment: "SBL29999" }]);
    expect(await find("192.0.2.77")).toMatchObject([{ ip: "192.0.2.0/24" }]);
    const tested = { expression: "ip.src in $large", request: { ip: address(4) } };
    expect((await edge.api("POST", "Z/waf/test", tested)).result.matches).toBe(true);
  });

  it("keeps the items and the ETag that a new import leaves as they were", async () => {
    const before = await edge.api("GET", `${items}?per_page=3`);
    const again = await edge.api("PUT", items, published);
    expect(again.headers.get("etag")).toBe(before.headers.get("etag"));

    await edge.api("PUT", items, published.replace("10.0.0.0 ; SBL0", "10.0.0.1"));
    expect((await edge.api("GET", `${items}?per_page=2`)).result).toEqual(before.result.slice(1));
    expect([await isBlocked(address(0)), await isBlocked(address(1))]).toEqual([false, true]);
  });

  it("is in force at once after each change, small or large", async () => {
    const random = seededRandom(13);
    const held = new Map<string, boolean>();
    for (const size of [1, 1, 300, 300, 1, 300, 300, 300, 1500, 1]) {
      const start = 100 + Math.floor(random() * 2000);
      const added = Array.from({ length: size }, (_, n) => address(start + n));
      await edge.api("POST", items, added.join("\n"));
      const page = await edge.api("GET", `${items}?cursor=${start >> 1}&per_page=3`);
      await edge.api("DELETE", items, { items: page.result });
      for (const ip of added) held.set(ip, true);
      for (const { ip } of page.result) held.set(ip, false);
      const checked = [
        ...page.result.map(({ ip }) => ip),
        ...[...held.keys()].filter(() => random() < 0.01),
      ];
      for (const ip of [...checked, added[0]]) expect(await isBlocked(ip), ip).toBe(held.get(ip));
    }
    const id = list.split("/").at(-1) ?? "";
    const all = await Array.fromAsync(
      sdk.rules.lists.items.list(id, { account_id, per_page: 10_000 }),
    );
    expect((await edge.api("GET", list)).result.num_items).toBe(all.length);
  });

  it("holds from the first request after a crash, and while the API is down", async () => {
    await edge.restart({ crash: true });
    expect(await isBlocked("192.0.2.9")).toBe(true);
    await whileStopped(() => erase("cache"));
    expect(await isBlocked("192.0.2.9")).toBe(true);
    await edge.restart();
    await edge.processes.api.stop();
    expect([await isBlocked("192.0.2.9"), await isBlocked("192.0.3.9")]).toEqual([true, false]);
    await edge.restart();
  });

  it("is as it was or wholly replaced, if the API dies during an import", async () => {
    const edition = (name: string) =>
      lines(SIZE, (n) => `${address(n + name.length * 9000)} # ${name}`);
    const { list, items } = await create("interrupted");
    const started = performance.now();
    await edge.api("PUT", items, edition("first"));
    const duration = performance.now() - started;
    const id = list.split("/").at(-1) ?? "";

    for (const share of [0.4, 0.8]) {
      const replacing = edge.api("PUT", items, edition("second")).catch(() => {});
      await setTimeout(share * duration);
      await Promise.all([edge.restart({ crash: true }), replacing]);
      const all = await Array.fromAsync(
        sdk.rules.lists.items.list(id, { account_id, per_page: 10_000 }),
      );
      const found = all.map(({ ip, comment }) => `${ip} # ${comment}`).join("\n");
      expect(found === edition("first") || found === edition("second")).toBe(true);
    }
  });

  it("is packed again if KV loses it", async () => {
    await whileStopped(() => ["cache", "state/api/kv"].forEach(erase));
    await expect.poll(() => isBlocked("192.0.2.9"), { timeout: 30_000 }).toBe(true);
  });
});
