import { join } from "node:path";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import { freePort } from "../runtime/address.ts";
import type { Front, FrontOptions } from "../runtime/entrance.ts";
import { logLine } from "../runtime/log.ts";
import { caddyConfig } from "./caddy-config.ts";
import { CaddyProcess } from "./caddy-process.ts";
import { acmeCertificates, isWildcard, ownCertificate, publicNames } from "./certificates.ts";
import { findCaddy } from "./install.ts";
import { servePermission } from "./permission.ts";

/** How often the owner's certificate is read again. */
const CHECK_FILES_MS = 5_000;

/** Serves HTTPS with Caddy, which passes each request to the gateways' socket. */
export async function startHttps(options: FrontOptions): Promise<Front> {
  const { data, gatewaySocket, descriptors, onLog } = options;
  let { project } = options;
  const ports = { https: await freePort(project.config), http: await httpPort(options) };
  const storage = join(data.path, "tls");
  const program = await findCaddy();
  const caddy = new CaddyProcess(program, data.sockets, onLog).on("crash", (cause) =>
    onLog(logLine("warn", "process.restarting", { process: "caddy", cause })),
  );
  let permission: Awaited<ReturnType<typeof servePermission>> | undefined;

  async function certificatesOf(next: Project): Promise<object> {
    if (next.config.tls?.certificate) return ownCertificate(next.config.tls, next.folder);
    if (!publicNames(next.config).some(isWildcard)) return acmeCertificates(next, ports, undefined);
    permission ??= await servePermission(program, () => publicNames(project.config), storage);
    return acmeCertificates(next, ports, permission.onDemand);
  }

  async function load(next: Project): Promise<boolean> {
    const setup = {
      config: next.config,
      certificates: await certificatesOf(next),
      adminSocket: caddy.adminSocket,
      maxRequests: Math.floor(descriptors / 4),
    };
    const hasChanged = await caddy.load(caddyConfig({ ...setup, ports, gatewaySocket, storage }));
    project = next;
    return hasChanged;
  }

  await load(project).catch((error) => {
    throw new UsageError(error.message);
  });
  let turn: Promise<unknown> = Promise.resolve();
  let lastFault = "";
  const renew = async () => {
    try {
      if (await load(project)) onLog(logLine("info", "tls.certificate_loaded"));
      lastFault = "";
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastFault) onLog(logLine("error", "tls.failed", { error: message }));
      lastFault = message;
    }
  };
  const timer = setInterval(() => (turn = turn.then(renew)), CHECK_FILES_MS).unref();

  return {
    port: ports.https,
    async reload(next) {
      const loaded = turn.then(() => load(next));
      turn = loaded.catch(() => {});
      await loaded;
    },
    async stop(grace) {
      clearInterval(timer);
      await turn;
      await Promise.race([caddy.stop("SIGTERM"), grace]);
      await caddy.stop();
      permission?.close();
    },
  };
}

/** The site can do without port 80, so only a port that the owner has chosen must be free. */
async function httpPort({ project, onLog }: FrontOptions): Promise<number | undefined> {
  const { host, tls } = project.config;
  if (tls?.http_port === 0) return undefined;
  try {
    return await freePort({ host, port: tls?.http_port ?? 80 }, "tls.http_port");
  } catch (error) {
    if (tls?.http_port) throw error;
    onLog(logLine("warn", "tls.no_redirect", { error: (error as Error).message }));
    return undefined;
  }
}
