import { isLocal } from "@selvedge/config";
import { DeadlineError, withDeadline } from "@selvedge/platform/deadline";
import { ChunkReader, streamFrom } from "@selvedge/platform/streams";
import { fail, failurePage } from "../upstream/failure.ts";
import type { Stage, Visit } from "../visit.ts";

// HTTP/1.0 has no chunks, so a body of unknown length ends where the connection does. workerd
// closes it in the same way when the body was cut, and does not tell a Worker the version.

const HOLD_BYTES = 2 ** 20;
const HOLD_MS = 1_000;
/** A body that pauses for this long is a stream, and is let go. */
const PAUSE_MS = 250;
/** Longer than nginx's `proxy_read_timeout`. */
const PROXY_GIVES_UP_MS = 65_000;

/** Lets a client that may speak HTTP/1.0 tell a cut body from a whole one. */
export const http10: Stage = async (visit, next) => {
  const response = await next(visit);
  const { status, statusText, headers, body } = response;
  if (!body || headers.has("content-length") || !mayBeHttp10(visit)) return response;
  if (headers.get("content-type")?.startsWith("text/event-stream")) return response;

  const reader = new ChunkReader(body);
  const start = await readStart(reader).catch((error: Error) => error);
  if (start instanceof Error) {
    const { requestId } = visit.client;
    return failurePage(fail({ kind: "destination_unavailable", requestId }, start.message).failure);
  }
  const { stream, finished } = streamFrom(start.rest ? undefined : start.bytes, async (writer) => {
    try {
      for (const chunk of start.chunks) await writer.write(chunk);
      const breakOff = async (error: unknown) => {
        // A time-out is the one failure left that a proxy will not store as a whole response.
        if (isFromOwnProxy(visit)) await scheduler.wait(PROXY_GIVES_UP_MS);
        throw error;
      };
      for (let read = start.rest; read; read = reader.read()) {
        const chunk = await read.catch(breakOff);
        if (!chunk) break;
        await writer.write(chunk);
      }
    } finally {
      reader.cancel();
    }
  });
  visit.ctx.waitUntil(finished);
  const held = new Response(stream, { status, statusText, headers, encodeBody: "manual" });
  if (!start.rest) held.headers.set("content-length", String(start.bytes));
  return held;
};

/** Reads as much as may be held. Unless that is all, `rest` is the read that comes next. */
async function readStart(reader: ChunkReader) {
  const chunks: Uint8Array[] = [];
  const deadline = Date.now() + HOLD_MS;
  for (let bytes = 0; ; ) {
    const rest = reader.read();
    if (bytes >= HOLD_BYTES || Date.now() >= deadline) return { chunks, bytes, rest };
    try {
      const chunk = await withDeadline(rest, PAUSE_MS);
      if (!chunk) return { chunks, bytes };
      chunks.push(chunk);
      bytes += chunk.length;
    } catch (error) {
      if (error instanceof DeadlineError) return { chunks, bytes, rest };
      throw error;
    }
  }
}

/** Browsers ask to keep the connection. Our own proxies say which version the visitor speaks. */
function mayBeHttp10({ request: { cf, headers }, env }: Visit): boolean {
  if (!isLocal(env)) return false;
  if (cf?.httpProtocol) return cf.httpProtocol === "HTTP/1.0";
  return !/keep-alive/i.test(headers.get("connection") ?? "");
}

/** What nginx sends unless it is told to use HTTP/1.1. */
function isFromOwnProxy({ request, config }: Visit): boolean {
  return config.client_ip_header !== undefined && request.headers.get("connection") === "close";
}
