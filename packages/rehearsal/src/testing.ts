import type { RequestListener } from "node:http";
import { openDataFolder } from "@selvedge/cli/runtime/data-folder";
import { parseConfig } from "@selvedge/config";
import { startOrigin, temporaryFolder } from "@selvedge/testing";
import { startRehearsal } from "./index.ts";

/** A rehearsal in front of an origin whose routes a test adds by their first segment. */
export async function startNetwork({
  dataCentres,
  config = {},
}: {
  dataCentres: number;
  config?: object;
}) {
  const isolates = 2;
  const routes = new Map<string | undefined, RequestListener>();
  const seen: string[] = [];
  const origin = await startOrigin((req, res) => {
    seen.push(`${req.method} ${req.url}`);
    (routes.get(req.url?.split(/[/?]/)[1]) ?? (() => res.end("origin")))(req, res);
  });
  const folder = temporaryFolder();
  const data = await openDataFolder(folder.path);
  const token = crypto.randomUUID();
  const logs: string[] = [];
  const project = {
    config: parseConfig({ origin: origin.url, ...config }, "test"),
    folder: data.path,
    env: {},
  };
  const options = {
    project,
    data,
    adminToken: token,
    port: 0,
    dataCentres,
    isolates,
    kvLagMs: 60_000,
  };
  const { urls, stop } = await startRehearsal(options, (line) => {
    logs.push(line);
    if (process.env.SHOW_LOGS) console.error(line);
  });

  let zoneId = "";
  async function api(method: string, path: string, body?: unknown) {
    const response = await fetch(`${urls[0]}/client/v4${path.replace(/^Z/, `/zones/${zoneId}`)}`, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { success, errors, result } = JSON.parse(await response.text());
    if (!success) throw new Error(JSON.stringify(errors));
    return result;
  }
  [{ id: zoneId }] = await api("GET", "/zones");

  async function get(url: string | undefined, path: string, init?: RequestInit) {
    const response = await fetch(`${url}${path}`, init);
    const { status, headers } = response;
    const bytes = Buffer.from(await response.arrayBuffer());
    const reason = /detail="([^"]*)"$/.exec(headers.get("cache-status") ?? "")?.[1];
    return { status, headers, bytes, text: String(bytes), reason };
  }

  return {
    ...{ urls, url: urls[0], token, zoneId, logs, api, get },
    route: (segment: string, handler: RequestListener) => void routes.set(segment, handler),
    /** How often the origin has had a GET of a path that starts so. */
    asked: (start: string) => seen.filter((line) => line.startsWith(`GET ${start}`)).length,
    /** One request to each isolate of each data centre, all at once. */
    everywhere: (path: string, init?: RequestInit) =>
      Promise.all(
        urls.flatMap((url) => Array.from({ length: isolates }, () => get(url, path, init))),
      ),
    control: async (url: string, changes = {}) =>
      JSON.parse(
        (await get(url, "/cdn-cgi/rehearsal", { method: "POST", body: JSON.stringify(changes) }))
          .text,
      ),
    async stop() {
      await Promise.all([stop(), origin.close()]);
      await data.release();
      await folder.remove();
    },
  };
}
