import { Buffer } from "buffer/index.js";

// Node's own `Buffer` comes only with the rest of its modules. The package lacks just base64url.

const { from, prototype } = Buffer;
const { toString: decode } = prototype;

Buffer.from = ((value: string, encoding?: string, ...rest: unknown[]) =>
  Reflect.apply(from, Buffer, [
    value,
    encoding === "base64url" ? "base64" : encoding,
    ...rest,
  ])) as typeof from;

prototype.toString = function (encoding, start, end) {
  if (encoding !== "base64url") return decode.call(this, encoding, start, end);
  return this.subarray(start, end).toBase64({ alphabet: "base64url", omitPadding: true });
};

Object.assign(globalThis, { Buffer });
