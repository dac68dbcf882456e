import { DAY, SECOND } from "@selvedge/analytics";
import { startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { storedBytes } from "./support/stored-bytes.ts";

test("acknowledged events survive a crash, and a day past retention leaves the disk", async () => {
  const selvedge = await startSelvedge({ processes: ["analytics"] });
  onTestFinished(selvedge.stop);
  const line = (host: string, age: number) =>
    JSON.stringify({ EdgeStartTimestamp: Date.now() - age, ClientRequestHost: host });
  const hosts = async () =>
    (await selvedge.api("GET", "Z/analytics/http?since=-21d&by=host")).result.rows;
  await selvedge.api(
    "POST",
    "Z/analytics/import",
    `${line("old.example", 5 * DAY)}\n${line("new.example", SECOND)}`,
  );
  expect(await hosts()).toHaveLength(2);
  expect(storedBytes(selvedge)).toContain("old.example");

  await selvedge.restart({ crash: true, config: { analytics: { retention_days: 2 } } });
  expect(await hosts()).toEqual([{ host: "new.example", requests: 1 }]);
  await expect
    .poll(() => storedBytes(selvedge).includes("old.example"), { timeout: 120_000, interval: 1000 })
    .toBe(false);
  expect(await hosts()).toEqual([{ host: "new.example", requests: 1 }]);
});
