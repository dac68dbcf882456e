import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { resolve } from "node:path";
import { type Duplex, pipeline } from "node:stream";
import { connect as connectTls } from "node:tls";
import { RELAY_HEADERS } from "@selvedge/contract/origins";

// workerd always reuses connections, so a POST can meet one that the origin is just closing, and
// nobody can then tell whether it was acted on. It also resolves a bound server's name only once,
// and has one set of CAs. The gateway sends such requests here, and each gets a new connection.

const MAX_HEAD_BYTES = 256 * 1024;
const PROBE_TIMEOUT_MS = 3000;
const UNFORWARDED = /^(connection|keep-alive|selvedge-.*)$/i;

/** Listens on a private socket. Paths in requests are relative to `folder`. */
export async function startOriginRelay(socket: string, folder: string) {
  const options = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEAD_BYTES };
  const server = createServer(options, (incoming, outgoing) => {
    relay(incoming, outgoing, folder).catch((error: Error) => {
      if (outgoing.headersSent) return void outgoing.destroy();
      outgoing.writeHead(502, { [RELAY_HEADERS.error]: encodeURIComponent(error.message) }).end();
    });
  });
  server.on("upgrade", (incoming, client, head) => {
    client.on("error", () => {});
    tunnel(incoming, client, head, folder).catch(() => client.destroy());
  });
  await once(server.listen(socket), "listening");
  return {
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

async function relay(incoming: IncomingMessage, outgoing: ServerResponse, folder: string) {
  const socket = dial(incoming, folder);
  outgoing.once("close", () => socket.destroy());
  if (incoming.headers[RELAY_HEADERS.probe]) {
    await once(socket, "connect", { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return void outgoing.end();
  }

  readOnAfterFailedWrites(socket);
  const agent = Object.assign(new Agent(), { createConnection: () => socket });
  const { method, url: path } = incoming;
  const headers = [...forwardable(incoming.rawHeaders), "Connection", "close"];
  const forwarded = request({ agent, method, path, headers, maxHeaderSize: MAX_HEAD_BYTES });
  // Not `pipeline`, which would drop the response along with the rest of a refused upload.
  incoming.pipe(forwarded).once("close", () => incoming.resume());
  forwarded.on("error", () => {});

  const [response] = (await once(forwarded, "response")) as [IncomingMessage];
  outgoing.sendDate = false;
  outgoing.writeHead(
    Number(response.statusCode),
    response.statusMessage,
    forwardable(response.rawHeaders),
  );
  outgoing.flushHeaders();
  pipeline(response, outgoing, () => {});
}

/** A WebSocket is bytes both ways, once its request has been passed on. */
async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer, folder: string) {
  const socket = dial(incoming, folder);
  const fields = [...forwardable(incoming.rawHeaders), "Connection", "Upgrade"];
  const lines = fields.map((text, index) => (index % 2 ? `${text}\r\n` : `${text}: `)).join("");
  socket.write(`${incoming.method} ${incoming.url} HTTP/1.1\r\n${lines}\r\n`, "latin1");
  socket.write(head);
  pipeline(client, socket, client, () => {});
}

function dial({ headers }: IncomingMessage, folder: string): Socket {
  const [server = "", caFile] = [RELAY_HEADERS.server, RELAY_HEADERS.ca].map((name) =>
    decodeURIComponent(String(headers[name] ?? "")),
  );
  if (server.startsWith("unix:")) return connect(resolve(folder, server.slice("unix:".length)));
  const { protocol, hostname, port } = new URL(server);
  const host = hostname.replace(/^\[|\]$/g, "");
  if (protocol === "http:") return connect({ host, port: Number(port || 80), noDelay: true });
  return connectTls({
    host,
    port: Number(port || 443),
    servername: isIP(host) ? undefined : host,
    ca: caFile ? readFileSync(resolve(folder, caFile)) : undefined,
  });
}

function forwardable(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, index) => !UNFORWARDED.test(rawHeaders[index & ~1] ?? ""));
}

/**
 * An origin may refuse an upload and close at once. The next write then fails, and Node would
 * destroy the socket with the refusal still unread. A broken connection fails its read as well.
 */
function readOnAfterFailedWrites(socket: Socket): void {
  const { _write, _writev } = socket;
  socket._write = (chunk, encoding, done) => _write.call(socket, chunk, encoding, () => done());
  socket._writev = (chunks, done) => _writev?.call(socket, chunks, () => done());
}
