import { spawn } from "node:child_process";
import { once } from "node:events";

/**
 * The fastest ways known to send and to drain bytes in a Worker, with nothing else to do. The query
 * picks the buffer (`kib`), a pulled stream over a pushed one (`pull`), partial reads (`eager`), and
 * noise too wide to compress, as Selvedge sends, over one buffer sent again and again (`wide`).
 */
export const BARE_WORKER = `
let block;
export default {
  async fetch(request) {
    const query = new URL(request.url).searchParams;
    const size = query.get("kib") * 1024;
    if (request.body) {
      const reader = request.body.getReader({ mode: "byob" });
      let view = new Uint8Array(size), total = 0;
      for (;;) {
        const { done, value } = await reader.readAtLeast(query.has("eager") ? 1 : size, view);
        if (done) return new Response(null, { headers: { "cf-meta-upload-bytes": total } });
        total += value.length;
        view = new Uint8Array(value.buffer);
      }
    }
    block ??= new Uint8Array(17 << 20).map(() => Math.random() * 256);
    let left = Number(query.get("bytes"));
    if (query.has("pull")) {
      const pull = (controller) => {
        const start = query.has("wide") ? left % block.length : 0;
        controller.enqueue(block.subarray(start, start + Math.min(left, size)));
        if ((left -= size) <= 0) controller.close();
      };
      return new Response(new ReadableStream({ expectedLength: left, pull }));
    }
    const { readable, writable } = new FixedLengthStream(left);
    (async () => {
      const writer = writable.getWriter();
      for (; left > 0; left -= size) await writer.write(block.subarray(0, Math.min(left, size)));
      await writer.close();
    })();
    return new Response(readable);
  },
};`;

const BARE_NODE = `
const block = require("node:crypto").randomBytes(1 << 20);
require("node:http").createServer(async (request, response) => {
  if (request.method === "POST") {
    let total = 0;
    request.on("data", (chunk) => (total += chunk.length));
    return request.on("end", () => response.setHeader("cf-meta-upload-bytes", total).end());
  }
  let left = Number(new URL(request.url, "http://localhost").searchParams.get("bytes"));
  response.setHeader("content-length", left);
  for (; left > 0; left -= block.length) {
    await new Promise((written) => response.write(block.subarray(0, left), written));
  }
  response.end();
}).listen(0, "127.0.0.1", function () { process.stdout.write(String(this.address().port)); });`;

export async function startBareNode() {
  const child = spawn(process.execPath, ["--input-type=commonjs", "-e", BARE_NODE]);
  const [port] = await once(child.stdout, "data");
  return { url: `http://127.0.0.1:${port}`, pid: child.pid, stop: () => child.kill() };
}
