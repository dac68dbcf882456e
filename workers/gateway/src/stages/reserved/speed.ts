import {
  BEACON_REPORT_PATH,
  BEACON_SCRIPT_PATH,
  BUDGET_HEADER,
  speedTest,
  speedTestBudget,
  webVitals,
} from "@selvedge/contract/speed";
import { normaliseAcceptEncoding } from "@selvedge/http-cache";
import { IMAGES_SCRIPT, LOADER_SCRIPT } from "@selvedge/page-speed";
import type { Handler, Visit } from "../../visit.ts";
import { forward } from "./forward.ts";

const BEACON_MAX_AGE_SECONDS = 3600;
/** `@cloudflare/speedtest` ignores a server time of 0.01 ms or less, and the clock is coarser. */
const MIN_SERVER_TIME_MS = 0.02;

/** Rewritten pages need these to work, so they depend on no other Worker. */
const PAGE_SCRIPTS = new Map(
  [LOADER_SCRIPT, IMAGES_SCRIPT].map(({ path, version, source }): [string, Handler] => [
    path,
    async ({ url }) => {
      const isCurrent = url.searchParams.get("v") === version;
      const headers = {
        "content-type": "text/javascript; charset=utf-8",
        "cache-control": isCurrent ? "public, max-age=31536000, immutable" : "no-cache",
      };
      return new Response(source, { headers });
    },
  ]),
);

export function speedRoute({ config }: Visit, path: string): Handler | undefined {
  const isOn = config.speedtest.enabled;
  if (path === "/__down" || path === "/__up") return isOn ? serveTest : undefined;
  if (path === "/_edge/speed") return isOn ? (visit) => forward(visit, "API") : notFound;
  if (path.startsWith("/_edge/speed/")) return isOn ? serveTest : notFound;
  if (path === BEACON_REPORT_PATH) return serveBeaconReport;
  if (path === BEACON_SCRIPT_PATH) return serveBeaconScript;
  return PAGE_SCRIPTS.get(path);
}

const notFound: Handler = async () => new Response("Not found\n", { status: 404 });

function turnedOff(what: string): Response {
  return Response.json(
    { error: `The owner of this site has turned ${what} off.` },
    { status: 403, headers: { "cache-control": "no-store", "access-control-allow-origin": "*" } },
  );
}

/** Clients subtract the server's time from a round trip. It is taken here, to include the hop. */
const serveTest: Handler = async (visit) => {
  if (visit.zone.read(speedTest) === "off") return turnedOff("the speed test");
  const request = new Request(visit.request);
  request.headers.set(BUDGET_HEADER, String(visit.zone.read(speedTestBudget)));
  const answer = await forward({ ...visit, request }, "SPEEDTEST");
  const response = new Response(answer.body, answer);
  const serverTime = Math.max(Date.now() - visit.arrived, MIN_SERVER_TIME_MS);
  response.headers.set("server-timing", `cfRequestDuration;dur=${serverTime}`);
  return response;
};

const serveBeaconReport: Handler = async (visit) =>
  visit.zone.read(webVitals) === "off" ? turnedOff("Web Vitals") : forward(visit, "SPEEDTEST");

/** Every page view loads this file, so unlike the dashboard's it may be kept by browsers. */
const serveBeaconScript: Handler = async (visit) => {
  const request = new Request(new URL("/_edge/assets/vitals.js", visit.url));
  const asset = await forward({ ...visit, request }, "API");
  if (!asset.ok) return asset;
  const headers = new Headers(asset.headers);
  headers.set("cache-control", `public, max-age=${BEACON_MAX_AGE_SECONDS}`);
  headers.set("vary", "accept-encoding");
  headers.delete("content-length");
  const accepted = normaliseAcceptEncoding(visit.request.headers.get("accept-encoding"));
  if (!accepted.includes("gzip")) return new Response(asset.body, { headers });
  headers.set("content-encoding", "gzip");
  const body = asset.body?.pipeThrough(new CompressionStream("gzip"));
  return new Response(body, { headers, encodeBody: "manual" });
};
