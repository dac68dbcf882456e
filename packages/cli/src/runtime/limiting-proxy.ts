import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { bracketed } from "./address.ts";
import type { Front, FrontOptions } from "./entrance.ts";
import { logLine } from "./log.ts";
import { PEER_HEADER } from "./process-config.ts";

/** workerd closes an idle connection after 5 s. */
const UPSTREAM_IDLE_MS = 3_000;
const HEAD_WITHIN_MS = 15_000;
const MAX_HEAD_BYTES = 128 * 1024;

/**
 * Stands before the gateways where descriptors are scarce. Requests past a quarter of the limit
 * wait, and connections past half of it are refused.
 */
export async function startLimitingProxy(options: FrontOptions): Promise<Front> {
  const { project, gatewaySocket: socketPath, descriptors, onLog } = options;
  const maxSockets = Math.floor(descriptors / 4);
  const agent = new Agent({ keepAlive: true, maxSockets, timeout: UPSTREAM_IDLE_MS });
  const limits = { maxHeaderSize: MAX_HEAD_BYTES };
  const timeouts = { headersTimeout: HEAD_WITHIN_MS, requestTimeout: 0 };
  const tunnels = new Set<Socket>();

  function forward(visitor: IncomingMessage, response: ServerResponse): void {
    const { method, url: path } = visitor;
    // workerd would drop the rest, and so name another resource.
    if (path?.includes("#")) return void response.writeHead(400).end();
    const headers = [...without(visitor, ["connection", PEER_HEADER]), ...peerOf(visitor)];
    const call = request({ ...limits, socketPath, agent, method, path, headers });
    // A reset, since to HTTP/1.0 an orderly close is the end of a whole body.
    const cut = () => response.writableEnded || visitor.socket.resetAndDestroy();
    call.on("error", (error) => {
      if (response.headersSent) return cut();
      // A gateway may close an idle connection just as it is reused (RFC 9112, 9.3.1).
      if (call.reusedSocket && !response.destroyed && isRepeatable(visitor)) {
        return forward(visitor, response);
      }
      if (!response.destroyed) onLog(logLine("warn", "proxy.failed", { error: error.message }));
      response.writeHead(502).end();
    });
    call.on("response", (reply) => {
      const headers = without(reply, ["connection", "transfer-encoding"]);
      response.writeHead(reply.statusCode ?? 502, reply.statusMessage, headers).flushHeaders();
      reply.on("error", cut).pipe(response);
    });
    response.on("close", () => (response.writableFinished && visitor.complete) || call.destroy());
    visitor.pipe(call);
  }

  function tunnel(visitor: IncomingMessage, socket: Socket, early: Buffer): void {
    if (tunnels.size >= maxSockets / 2) return void socket.destroy();
    const fields = [...without(visitor, [PEER_HEADER]), ...peerOf(visitor)];
    const head = fields.map((text, at) => text + (at % 2 === 0 ? ": " : "\r\n")).join("");
    const gateway = connect(socketPath);
    // Only the first request says who the peer is, so nothing more passes until it has switched.
    gateway.write(`${visitor.method} ${visitor.url} HTTP/1.1\r\n${head}\r\n`, "latin1");
    gateway.once("data", (reply: Buffer) => {
      if (!reply.toString("latin1").startsWith("HTTP/1.1 101 ")) return;
      gateway.write(early);
      socket.pipe(gateway);
    });
    gateway.on("error", () => socket.destroy()).pipe(socket);
    tunnels.add(socket);
    socket.on("error", () => {}).on("close", () => tunnels.delete(socket) && gateway.destroy());
  }

  const shouldUpgradeCallback = ({ headers }: IncomingMessage) =>
    /^websocket$/i.test(headers.upgrade ?? "");
  const server = createServer({ ...limits, ...timeouts, shouldUpgradeCallback }, forward)
    .on("upgrade", (visitor, socket, early) => tunnel(visitor, socket as Socket, early))
    .on("drop", () => server.closeIdleConnections());
  server.maxConnections = Math.floor(descriptors / 2);
  await once(server.listen(project.config.port, project.config.host), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async stop(grace) {
      await Promise.race([once(server.close(), "close"), grace]);
      server.closeAllConnections();
      for (const socket of tunnels) socket.destroy();
      agent.destroy();
    },
  };
}

function isRepeatable({ method = "", headers }: IncomingMessage): boolean {
  const hasBody = headers["transfer-encoding"] || Number(headers["content-length"]);
  return !hasBody && ["GET", "HEAD", "OPTIONS"].includes(method);
}

function without({ rawHeaders }: IncomingMessage, names: string[]): string[] {
  return rawHeaders.filter(
    (_, at) => !names.includes(`${rawHeaders[at - (at % 2)]}`.toLowerCase()),
  );
}

function peerOf({ socket, httpVersion }: IncomingMessage): string[] {
  const clientIp = `${bracketed(socket.remoteAddress ?? "0.0.0.0")}:${socket.remotePort}`;
  return [PEER_HEADER, JSON.stringify({ clientIp, httpProtocol: `HTTP/${httpVersion}` })];
}
