import { MAX_TRANSFER_BYTES, spend } from "./budget.ts";
import { type Exchange, Refusal, type Route } from "./exchange.ts";

const READ_BYTES = 2 ** 20;

/** `POST /__up`: reads the body to its end and drops it. */
export const upload: Route = async (exchange) => {
  const { body, headers } = exchange.request;
  let paidFor = 0;
  const payUpTo = (total: number) => {
    if (total <= paidFor) return;
    charge(exchange, total, total - paidFor);
    paidFor = total;
  };
  // A declared length is refused before it is sent; a chunked body pays as it arrives.
  payUpTo(Number(headers.get("content-length")));
  const received = body ? await drain(body, payUpTo) : 0;
  return new Response(null, { headers: { "cf-meta-upload-bytes": String(received) } });
};

function charge(exchange: Exchange, total: number, unpaid: number): void {
  if (total > MAX_TRANSFER_BYTES) {
    throw new Refusal(413, `An upload may have at most ${MAX_TRANSFER_BYTES} bytes.`);
  }
  spend(exchange, unpaid);
}

/** Reuses one buffer, which is several times faster than `pipeTo` and leaves no garbage. */
async function drain(body: ReadableStream, onProgress: (total: number) => void): Promise<number> {
  const reader = body.getReader({ mode: "byob" });
  let buffer: ArrayBufferLike = new ArrayBuffer(READ_BYTES);
  let total = 0;
  for (;;) {
    const { done, value }: ReadableStreamReadResult<Uint8Array> = await reader
      .readAtLeast(READ_BYTES, new Uint8Array(buffer))
      .catch(() => {
        throw new Refusal(400, "The upload was cut off.");
      });
    if (done) return total;
    total += value.byteLength;
    onProgress(total);
    buffer = value.buffer;
  }
}
