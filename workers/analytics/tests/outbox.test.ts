import type { ColumnBatch } from "@selvedge/analytics";
import { Outbox } from "@selvedge/analytics/clickhouse";
import { expect, test, vi } from "vitest";
import { sqliteStorage } from "./support/sqlite-storage.ts";

const batch = (time: number, dataset: ColumnBatch["dataset"] = "http"): ColumnBatch => ({
  id: String(time),
  dataset,
  columns: { time: [time] },
});

function destination() {
  return {
    url: "http://clickhouse",
    schema: ["CREATE"],
    prepare: vi.fn(async () => {}),
    insert: vi.fn(async (_: ColumnBatch) => {}),
  };
}

test("a retry, even after a restart, has the same token and events; later batches wait their turn", async () => {
  const storage = sqliteStorage();
  const clickHouse = destination();
  const before = new Outbox(storage);
  for (const each of [batch(1), batch(2, "vitals"), batch(3)]) before.append(each);
  clickHouse.insert.mockRejectedValueOnce(new Error("timed out"));
  await expect(before.sendNext(clickHouse)).rejects.toThrow("timed out");
  before.append(batch(4));
  expect(before.status()).toEqual({ buffered: 4, lastError: "timed out" });

  const after = new Outbox(storage);
  while (await after.sendNext(clickHouse));
  const inserts = clickHouse.insert.mock.calls.map(([insert]) => insert);
  expect(inserts.map(({ columns }) => columns.time)).toEqual([[1, 3], [1, 3], [2], [4]]);
  expect(inserts[1]).toEqual(inserts[0]);
  expect(new Set(inserts.map(({ id }) => id)).size).toBe(3);
  expect(clickHouse.prepare).toHaveBeenCalledTimes(2);
  expect(after.status()).toEqual({ buffered: 0, lastError: null });
});

test("a field defined after a batch was buffered goes as absent", async () => {
  const outbox = new Outbox(sqliteStorage());
  const clickHouse = destination();
  outbox.append(batch(1));
  await outbox.sendNext(clickHouse);
  expect(clickHouse.insert.mock.lastCall?.[0].columns).toMatchObject({
    path: [""],
    status: [0],
    bytes: [null],
  });
});

test("a full outbox refuses batches, and takes them again once it has been emptied", async () => {
  const outbox = new Outbox(sqliteStorage(), 100_000);
  const large = (id: string): ColumnBatch => ({
    id,
    dataset: "http",
    columns: { time: [1], path: ["x".repeat(60_000)] },
  });
  outbox.append(large("a"));
  expect(() => outbox.append(large("b")) + outbox.append(large("c"))).toThrow("outbox is full");
  await outbox.sendNext(destination());
  expect(outbox.append(large("c"))).toBe(1);
});
