import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Config, isLoopback } from "@selvedge/config";
import { checkDefaultApi } from "../codemode/files.ts";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";

/** The listening sockets and the data folder outlast a reload. */
export function checkReloadable(running: Config, next: Config): void {
  const fixed = ({ host, port, data, tls }: Config) =>
    Object.entries({ host, port, data, tls: !tls, "tls.http_port": tls?.http_port });
  const changed = fixed(running).find(([, value], at) => value !== fixed(next)[at]?.[1]);
  if (changed) throw new UsageError(`${changed[0]}: a change to this needs a restart`);
}

/** What a server needs beyond a valid file. */
export function checkProject({ config, folder }: Project): void {
  checkDefaultApi(config);
  if (!config.hosts && !isLoopback(config.host)) {
    throw new UsageError(
      `hosts: a server that listens on ${config.host} must name its site, as in hosts = ["example.com"] or --hosts example.com. The origin gets the visitor's Host, and may build links from it`,
    );
  }
  for (const [name, { ca }] of Object.entries(config.origins)) {
    if (ca && !existsSync(resolve(folder, ca))) {
      throw new UsageError(`origins.${name}.ca: there is no file ${resolve(folder, ca)}`);
    }
  }
}
