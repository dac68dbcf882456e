import { gzipSync } from "node:zlib";
import { startSelvedge } from "@selvedge/testing";
import { section, target } from "../report.ts";
import { measureAccuracy } from "./accuracy.ts";
import { measureThroughput } from "./throughput.ts";

const selvedge = await startSelvedge({ processes: ["analytics"] });
try {
  await selvedge.api("PATCH", "Z/settings/speed_test_budget", { value: 0 });
  await measureThroughput(selvedge);
  await measureAccuracy(selvedge);

  section("Web Vitals beacon");
  const beacon = await (await fetch(`${selvedge.url}/_edge/vitals.js`)).text();
  if (!beacon.includes("sendBeacon")) throw new Error("That is not the beacon");
  target("gzipped size", gzipSync(beacon).length, { atMost: 5000 }, "B");
} finally {
  await selvedge.stop();
}
