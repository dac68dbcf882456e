import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { MAX_LISTS } from "@selvedge/rules/lists";
import { describe, expect, it } from "vitest";

import {
  account_id,
  address,
  CUSTOM,
  create,
  edge,
  erase,
  errorsOf,
  isBlocked,
  LISTS,
  lines,
  sdk,
  whileStopped,
  zone_id,
} from "./list-site.ts";

const log = (description: string) => ({ action: "log", expression: "true", description }) as const;

describe("lists, through Cloudflare's SDK", () => {
  it("hold items, and cannot be deleted while a rule uses them", async () => {
    const { lists } = sdk.rules;
    const { id } = await lists.create({ account_id, kind: "ip", name: "office" });
    const body = [
      { ip: "192.0.2.0/24", comment: "HQ" },
      { ip: " 2001:DB8::1 " },
      { ip: "10.0.0.1" },
    ];
    const { operation_id } = await lists.items.create(id, { account_id, body });
    expect((await lists.bulkOperations.get(operation_id, { account_id })).status).toBe("completed");

    const bad = lists.items.update(id, {
      account_id,
      body: [{ ip: "10.0.0.2" }, { ip: "10.0.0" }],
    });
    await expect(bad).rejects.toThrow("body[1].ip");
    const items = await Array.fromAsync(lists.items.list(id, { account_id, per_page: 2 }));
    expect(items).toMatchObject([body[0], { ip: "2001:db8::1" }, body[2]]);
    const firstId = items[0]?.id ?? "";
    expect(await lists.items.get(firstId, { account_id, list_id: id })).toEqual(items[0]);
    await lists.items.delete(id, { account_id, items: [{ id: firstId }] });

    const rules = [{ ...log("Office"), expression: "ip.src in $office", enabled: false }];
    await sdk.rulesets.phases.update(CUSTOM, { zone_id, rules });
    expect(await lists.update(id, { account_id, description: "Ours" })).toMatchObject({
      description: "Ours",
      num_items: 2,
      num_referencing_filters: 1,
    });
    await expect(lists.delete(id, { account_id })).rejects.toThrow("Office");
    await sdk.rulesets.phases.update(CUSTOM, { zone_id, rules: [] });
    await lists.delete(id, { account_id });
    expect(await Array.fromAsync(lists.list({ account_id }))).toEqual([]);
  });
});

describe("a list", () => {
  it("refuses a stale If-Match on every write, and lets one of two rivals through", async () => {
    const { list, items } = await create("tagged");
    const tagOf = async (path: string) => (await edge.api("GET", path)).headers.get("etag") ?? "";
    const write = (method: string, path: string, body: unknown, tag: string) =>
      edge.api(method, path, body, { headers: { "if-match": tag } });

    const first = await tagOf(list);
    const rivals = await Promise.all(
      ["::1", "::2"].map((ip) => write("PUT", items, [{ ip }], first)),
    );
    expect(rivals.map(({ status }) => status).sort()).toEqual([200, 412]);
    const second = rivals.find(({ status }) => status === 200)?.headers.get("etag") ?? "";
    expect([await tagOf(list), await tagOf(items)]).toEqual([second, second]);

    expect((await write("PUT", list, { description: "new" }, second)).status).toBe(200);
    for (const [method, path, body] of [
      ["POST", items, [{ ip: "::3" }]],
      ["DELETE", items, { items: [] }],
      ["PUT", list, { description: "stale" }],
      ["DELETE", list, undefined],
    ] as const) {
      expect((await write(method, path, body, second)).status).toBe(412);
    }
    expect((await edge.api("GET", list)).result).toMatchObject({
      description: "new",
      num_items: 1,
    });
    expect((await write("DELETE", list, undefined, await tagOf(list))).status).toBe(200);
  });

  it("takes the scope of its kind", async () => {
    const [senders, pages] = [await create("senders"), await create("pages", "redirect")];
    const token = await edge.createToken("rules.redirects:write");
    const statusOf = async (method: string, path: string, body?: unknown) =>
      (await edge.api(method, path, body, { token })).status;
    expect(await statusOf("POST", pages.items, "x.com/a,/b")).toBe(200);
    expect(await statusOf("POST", senders.items, "::1")).toBe(403);
    expect(await statusOf("GET", senders.items)).toBe(403);
    expect(await statusOf("DELETE", senders.list)).toBe(403);
    expect(await statusOf("POST", LISTS, { name: "more", kind: "ip" })).toBe(403);
    expect((await edge.api("GET", LISTS, undefined, { token })).result).toMatchObject([
      { name: "pages" },
    ]);
  });

  it("loses none of many writes at once", async () => {
    const { list, items } = await create("busy");
    await Promise.all(Array.from({ length: 20 }, (_, n) => edge.api("POST", items, address(n))));
    expect((await edge.api("GET", list)).result.num_items).toBe(20);
  });

  it("refuses a redirect loop, also one that a removal uncovers, and stays as it was", async () => {
    const { list, items } = await create("loops", "redirect");
    const filler = lines(2000, (n) => `x.com/old/${n},/new/${n}`);
    await edge.api("PUT", items, `x.com/c/,/done\nx.com/c/any-page,/done\n${filler}`);
    expect(errorsOf(await edge.api("POST", items, "x.com/new/7,/old/7"))).toEqual([
      "This would make a redirect loop: https://x.com/new/7 → https://x.com/old/7 → https://x.com/new/7",
    ]);
    expect((await edge.api("POST", items, "x.com/new/,/old/,,,,true,true")).status).toBe(400);
    expect(
      (await edge.api("PUT", items, `${filler.replaceAll("/new", "/other")}\nx.com/z,/z`)).status,
    ).toBe(400);
    expect((await edge.api("GET", `${items}?search=other`)).result).toEqual([]);

    expect((await edge.api("POST", items, "x.com/c,/c/,,,,true")).status).toBe(200);
    const [exit] = (await edge.api("GET", `${items}?per_page=1`)).result;
    expect((await edge.api("DELETE", items, { items: [exit] })).status).toBe(400);
    expect((await edge.api("GET", list)).result.num_items).toBe(2003);
    expect((await edge.api("GET", `${items}/${exit.id}`)).result).toEqual(exit);
  });

  it("refuses redirects that would not fit in a gateway, and a body past its limit", async () => {
    const { list, items } = await create("wide", "redirect");
    // Each é takes six bytes once it is escaped.
    const wide = await edge.api(
      "PUT",
      items,
      lines(150, (n) => `x.com/${n},https://y.com/${"é".repeat(30_000)}`),
    );
    expect(errorsOf(wide)).toEqual([expect.stringContaining("The limits are 25000000")]);
    const headers = { authorization: `Bearer ${edge.token}`, "content-length": 40_000_001 };
    const upload = request(`${edge.url}/client/v4${items}`, { method: "PUT", headers });
    upload.write("x.com/a,/b");
    const [{ statusCode }] = await once(upload, "response");
    upload.destroy();
    expect(statusCode).toBe(413);
    expect((await edge.api("GET", list)).result.num_items).toBe(0);
  });
});

it("there is a limit to the number of lists", async () => {
  const make = (name: string) => sdk.rules.lists.create({ account_id, kind: "ip", name });
  const { result } = await edge.api("GET", LISTS);
  for (let list = result.length; list < MAX_LISTS; list++) await make(`list_${list}`);
  await expect(make(`list_${MAX_LISTS - 1}`)).rejects.toMatchObject({ status: 409 });
  await expect(make("one_more")).rejects.toThrow("at most");
});

it("opens the lists of version 1 whole", async () => {
  const fixture = (name: string) =>
    readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
  const shown = JSON.parse(fixture("lists-v1.json"));
  await whileStopped(() => {
    const zone = join(edge.dataFolder, "state/api/Zone");
    const [file = ""] = readdirSync(zone).filter((name) => /^[\da-f]+\.sqlite$/.test(name));
    for (const name of readdirSync(zone)) rmSync(join(zone, name));
    ["cache", "state/api/kv", "state/api/Lists", "databases.json"].forEach(erase);
    const database = new DatabaseSync(join(zone, file));
    database.exec(fixture("lists-v1.sql"));
    database.close();
  });
  const lists = `/accounts/${(await edge.api("GET", "/accounts")).result[0].id}/rules/lists`;
  await expect.poll(() => isBlocked("198.51.100.200"), { timeout: 30_000 }).toBe(true);

  const expectAsShown = async () => {
    const described = shown.lists.map(({ modified_on, ...list }) => list);
    expect((await edge.api("GET", lists)).result).toMatchObject(described);
    for (const [id, items] of Object.entries(shown.items)) {
      expect((await edge.api("GET", `${lists}/${id}/items`)).result).toEqual(items);
    }
    const operation = await edge.api("GET", `${lists}/bulk_operations/${shown.operation.id}`);
    expect(operation.result).toEqual(shown.operation);
  };
  await expectAsShown();

  // The first write replaces the old document.
  const [office] = shown.lists;
  const items = `${lists}/${office.id}/items`;
  const headers = {
    "if-match": (await edge.api("GET", `${lists}/${office.id}`)).headers.get("etag") ?? "",
  };
  expect((await edge.api("POST", items, "::9", { headers })).status).toBe(200);
  await edge.api("DELETE", items, { items: (await edge.api("GET", items)).result.slice(-1) });
  await edge.restart({ crash: true });
  await expectAsShown();

  // Version 1 took two spellings of one address for two items.
  const [, , plain, withPrefix] = shown.items[office.id];
  await edge.api("DELETE", items, { items: [plain] });
  expect(await isBlocked("192.0.2.7")).toBe(true);
  await edge.api("DELETE", items, { items: [withPrefix] });
  expect(await isBlocked("192.0.2.7")).toBe(false);
});
