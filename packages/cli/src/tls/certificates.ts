import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { createSecureContext } from "node:tls";
import type { Config, TlsConfig } from "@selvedge/config";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import { LOOPBACK_NAMES } from "../runtime/address.ts";

const LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory";

/** The names that visitors and the owner use, wildcards included. */
export function publicNames({ hosts = [], admin_hosts = [] }: Config): string[] {
  return [...new Set([...hosts, ...admin_hosts])].filter((name) => !LOOPBACK_NAMES.includes(name));
}

export const isWildcard = (name: string): boolean => name.startsWith("*.");

/** Caddy's `tls` app for the owner's own certificate. Its tag changes when the files do. */
export async function ownCertificate(tls: TlsConfig, folder: string): Promise<object> {
  const certificate = resolve(folder, tls.certificate ?? "");
  const key = resolve(folder, tls.key ?? "");
  const pair = { cert: await readFile(certificate, "utf8"), key: await readFile(key, "utf8") };
  try {
    if (!pair.cert.trim() || !pair.key.trim()) throw new Error("one is empty");
    createSecureContext(pair);
  } catch (error) {
    throw new UsageError(
      `tls: ${certificate} and ${key} are not a certificate and its key, in PEM with no ` +
        `passphrase: ${(error as Error).message}`,
    );
  }
  // Caddy takes a byte order mark for part of the first line, and then skips that block.
  const [cert, privateKey] = [pair.cert.trimStart(), pair.key.trimStart()];
  const tags = [hash("sha256", cert)];
  return { certificates: { load_pem: [{ certificate: cert, key: privateKey, tags }] } };
}

/** Caddy's `tls` app for ACME. `onDemand` says whom it asks about a name below a wildcard. */
export function acmeCertificates(
  { config, folder }: Project,
  ports: { https: number; http: number | undefined },
  onDemand: object | undefined,
): object {
  const { acme_email, acme_directory = LETS_ENCRYPT, acme_ca } = config.tls ?? {};
  const names = publicNames(config);
  if (names.length === 0) {
    throw new UsageError('tls.acme_email needs names to certify, such as hosts = ["example.com"]');
  }
  const issuers = [
    {
      module: "acme",
      email: acme_email,
      ca: acme_directory,
      trusted_roots_pem_files: acme_ca && [resolve(folder, acme_ca)],
      challenges: {
        http: ports.http ? { alternate_port: ports.http } : { disabled: true },
        "tls-alpn": { alternate_port: ports.https },
        bind_host: config.host,
      },
    },
  ];
  const exact = names.filter((name) => !isWildcard(name));
  const policies = [
    ...(exact.length > 0 ? [{ subjects: exact, issuers }] : []),
    { issuers, on_demand: onDemand !== undefined },
  ];
  return {
    certificates: { automate: exact },
    automation: {
      policies,
      renew_interval: "15s",
      on_demand: onDemand,
    },
  };
}
