import { MAX_TRANSFER_BYTES, spend } from "./budget.ts";
import { type Exchange, Refusal, type Route } from "./exchange.ts";
import { noise } from "./noise.ts";

const LIBRESPEED_CHUNK_BYTES = 2 ** 20;
const LIBRESPEED_DEFAULT_CHUNKS = 4;

/** `GET /__down?bytes=N` */
export const download: Route = (exchange) =>
  send(exchange, wholeNumber(exchange.url, "bytes", MAX_TRANSFER_BYTES) ?? 0);

/** `GET garbage.php?ckSize=N`, in MiB. */
export const downloadChunks: Route = (exchange) => {
  const chunks = wholeNumber(exchange.url, "ckSize", MAX_TRANSFER_BYTES / LIBRESPEED_CHUNK_BYTES);
  return send(exchange, (chunks ?? LIBRESPEED_DEFAULT_CHUNKS) * LIBRESPEED_CHUNK_BYTES);
};

function wholeNumber(url: URL, name: string, max: number): number | undefined {
  const [text, ...repeats] = url.searchParams.getAll(name);
  if (text === undefined) return undefined;
  if (repeats.length === 0 && /^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new Refusal(400, `${name} must be one whole number from 0 to ${max}, written in digits.`);
}

function send(exchange: Exchange, bytes: number): Response {
  const headers = { "content-type": "application/octet-stream", "content-length": String(bytes) };
  if (bytes === 0 || exchange.request.method === "HEAD") return new Response(null, { headers });
  spend(exchange, bytes);
  return new Response(noise(bytes), { headers });
}
