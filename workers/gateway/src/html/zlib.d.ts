// The little of Node's zlib that is used. Its own types would replace the Workers globals.
declare module "node:zlib" {
  export interface Encoder {
    write(chunk: Uint8Array, done: (error?: Error | null) => void): void;
    end(): void;
    destroy(): void;
    on(event: "data", listener: (chunk: Uint8Array) => void): Encoder;
    on(event: "end" | "error", listener: (error?: Error) => void): Encoder;
  }
  export function createGzip(options: { flush: number }): Encoder;
  export function createBrotliCompress(options: {
    flush: number;
    params: Record<number, number>;
  }): Encoder;
  export const constants: Record<
    "Z_SYNC_FLUSH" | "BROTLI_OPERATION_FLUSH" | "BROTLI_PARAM_QUALITY" | "BROTLI_PARAM_LGWIN",
    number
  >;
}
