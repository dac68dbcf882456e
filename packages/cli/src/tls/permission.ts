import { execFile } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { isWildcard } from "./certificates.ts";

/** Let's Encrypt gives a domain 50 certificates a week, and the exact names need some of them. */
const NEW_NAMES_A_WEEK = 30;
const WEEK_MS = 7 * 86_400_000;

/**
 * Tells Caddy whether a name below a wildcard may have a certificate. Any visitor can make up such
 * a name, so new ones are rationed. Caddy can only ask over TCP.
 */
export async function servePermission(program: string, names: () => string[], storage: string) {
  const granted = new Map<string, number>();

  function allows(name: string): boolean {
    const suffixes = names()
      .filter(isWildcard)
      .map((wildcard) => wildcard.slice(1));
    if (!/^[\w.-]+$/.test(name) || !suffixes.some((suffix) => name.endsWith(suffix))) return false;
    const isCertified = globSync(`certificates/*/${name}`, { cwd: storage }).length > 0;
    if (isCertified || granted.has(name)) return true;
    for (const [old, time] of granted) if (time < Date.now() - WEEK_MS) granted.delete(old);
    if (granted.size >= NEW_NAMES_A_WEEK) return false;
    granted.set(name, Date.now());
    return true;
  }

  const server = createServer((request, response) => {
    const name = URL.parse(request.url ?? "", "http://caddy")?.searchParams.get("domain");
    response.writeHead(name && allows(name.toLowerCase()) ? 200 : 403).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const { stdout: modules } = await promisify(execFile)(program, ["list-modules"]);
  // Caddy 2.6, which Debian has, knows only the older setting, and 2.11 only the newer.
  const isNewer = modules.includes("tls.permission.http");
  return {
    onDemand: isNewer ? { permission: { module: "http", endpoint } } : { ask: endpoint },
    close: () => server.close(),
  };
}
