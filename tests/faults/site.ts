import { startOrigin } from "@selvedge/testing";
import sharp from "sharp";

export const PAGE = `<!doctype html><html><head><title>Page</title></head><body>${"text ".repeat(400)}</body></html>`;

/** An origin with a little of everything that the gateway treats differently. */
export async function startSite(port = 0) {
  const noise = { type: "gaussian", mean: 128, sigma: 30 };
  const create = { width: 640, height: 480, channels: 3, background: "grey", noise };
  const photo = await sharp({ create }).jpeg().toBuffer();
  const replies = {
    page: [{ "content-type": "text/html", "cache-control": "max-age=3600" }, PAGE],
    brief: [{ "cache-control": "max-age=1, stale-while-revalidate=2", etag: '"1"' }, "brief"],
    private: [{ "cache-control": "private", "set-cookie": "id=1" }, "private"],
    large: [{ "cache-control": "max-age=20" }, Buffer.alloc(2_000_000, "x")],
    photo: [{ "content-type": "image/jpeg", "cache-control": "max-age=3600" }, photo],
  };
  return startOrigin((req, res) => {
    const [headers, body] = replies[req.url.split(/[/?]/)[1]] ?? [];
    const unchanged = req.headers["if-none-match"] === '"1"';
    req
      .resume()
      .on("end", () => res.writeHead(unchanged ? 304 : body ? 200 : 404, headers).end(body));
  }, port);
}

export function randomHash(random) {
  return Buffer.from(Array.from({ length: 144 }, () => random() * 256)).toString("hex");
}

export async function recordedRequests(edge) {
  return (await edge.api("GET", "Z/analytics/http?metrics=requests")).result?.rows[0].requests;
}
