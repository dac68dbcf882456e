import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { startNetwork } from "@selvedge/rehearsal/testing";
import { seededRandom } from "@selvedge/testing";
import { repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const DATA_CENTRES = 5;
const REQUESTS = 10_000;
/** Longer than a change takes to reach every isolate. */
const REACH_MS = 5000;

const config = { tiered_cache: { region: "weur" } };
const network = await startNetwork({ dataCentres: DATA_CENTRES, config });

/** Files are chosen by Zipf's law, and data centres evenly. Both runs make the same choices. */
async function originRequests(value: "on" | "off", files: number): Promise<number> {
  network.route(value, ({ url }, response) =>
    response.writeHead(200, { "cache-control": "max-age=3600" }).end(url),
  );
  await network.api("PATCH", "Z/argo/tiered_caching", { value });
  for (const until = Date.now() + REACH_MS; Date.now() < until; await setTimeout(200)) {
    await network.everywhere("/");
  }
  const random = seededRandom(1);
  await repeat(REQUESTS, 8, async () => {
    const path = `/${value}/${files}/${Math.floor(files ** random())}`;
    const url = network.urls[Math.floor(random() * DATA_CENTRES)];
    assert.equal((await network.get(url, path)).text, path);
  });
  return network.asked(`/${value}/${files}/`);
}

async function sparedOf(files: number): Promise<number> {
  const [flat, tiered] = [await originRequests("off", files), await originRequests("on", files)];
  figure(`${files} files: flat`, flat);
  figure(`${files} files: tiered`, tiered);
  return 100 * (1 - tiered / flat);
}

try {
  section(`Origin requests for ${REQUESTS} visits in ${DATA_CENTRES} data centres`);
  target("1000 files: spared by the upper tier", await sparedOf(1000), { atLeast: 60 }, "%");
  // No tier can spare a file's only request, and here most files have just one.
  figure("10000 files: spared by the upper tier", await sparedOf(10_000), "%");
} finally {
  await network.stop();
}
