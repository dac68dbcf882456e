import { isLocal, mainOriginOf, siteNamesOf } from "@selvedge/config";
import { askOrigin, type Checkup, PROBE_HEADER, PROBE_PATH } from "@selvedge/contract/doctor";
import { payloadOf } from "@selvedge/contract/images";
import { parseOptions } from "@selvedge/image-url";
import { errorMessage, withDeadline } from "@selvedge/platform";
import { probeCache } from "../../cache.ts";
import { servesSite } from "../../hosts.ts";
import { allPools } from "../../upstream/pools.ts";
import { transportTo } from "../../upstream/transport.ts";
import type { Handler, Visit } from "../../visit.ts";
import { withScope } from "./forward.ts";
import { workerHealth } from "./health.ts";

/** Two pixels by two. */
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAADElEQVR4nGNg+A+EAAYAAf+T0eSJAAAAAElFTkSuQmCC";
const IMAGE_MS = 30_000;

export const serveProbe: Handler = async (visit) => {
  const id = await probeCache(visit, visit.url.origin + PROBE_PATH);
  return new Response(null, { headers: { [PROBE_HEADER]: id, "cache-control": "no-store" } });
};

export const serveCheckup = withScope("zone:read", async (visit) => {
  const { env, config, url } = visit;
  const [name] = siteNamesOf(config);
  // An owner's name for the install, or a tunnel to it, is not what the origin would be asked for.
  const isSite = !name || servesSite(visit);
  const site = new URL(isSite ? url.origin : `${url.protocol}//${name}`);
  const [origins, imageError, health] = await Promise.all([
    askOrigins(visit, site),
    tryImage(visit).catch(errorMessage),
    workerHealth(env),
  ]);
  const result: Checkup = {
    isLocal: isLocal(env),
    now: Date.now(),
    site: isLocal(env) ? url.origin : site.origin,
    down: Object.keys(health).filter((worker) => !health[worker]),
    origins,
    usesZoneOrigin: !mainOriginOf(config),
    imageError,
  };
  return Response.json(
    { success: true, errors: [], messages: [], result },
    { headers: { "cache-control": "no-store" } },
  );
});

function askOrigins({ env, config }: Visit, site: URL) {
  // Not repeatable, so that it takes a new connection, with its handshake.
  const need = { siteHost: site.host, isRepeatable: false };
  const answers = [...allPools(config).values()].flatMap((pool) =>
    pool.servers.map((server) => {
      const { base, fetch } = transportTo(env, pool, server, need);
      const url = base.href.replace(/\/?$/, "/");
      return askOrigin({ name: server.url, url, site: site.href }, fetch);
    }),
  );
  return Promise.all(answers);
}

/** Gives what went wrong, if anything did. */
async function tryImage({ env, client }: Visit): Promise<string | undefined> {
  const source = payloadOf(Uint8Array.from(atob(PNG), (byte) => byte.charCodeAt(0)));
  const { transform } = parseOptions("width=1,format=webp");
  const call = env.IMAGES.transform(source, transform, [], client.requestId);
  const image = await withDeadline(call, IMAGE_MS);
  return image.ok ? undefined : image.message;
}
