// The module types that wrangler bundles by default.
declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
declare module "*.bin" {
  const bytes: ArrayBuffer;
  export default bytes;
}
declare module "*.txt" {
  const text: string;
  export default text;
}

// The little of Node's modules that Workers use. Its own types would replace the Workers globals.
declare module "node:crypto" {
  export interface Hash {
    update(bytes: Uint8Array | string): Hash;
    digest(encoding: "hex" | "base64url"): string;
  }
  export function hash(algorithm: "sha256", text: string, encoding: "hex"): string;
  export function createHash(algorithm: "sha256"): Hash;
}
declare module "node:zlib" {
  export interface Encoder {
    write(chunk: Uint8Array, done: (error?: Error | null) => void): void;
    end(): void;
    destroy(): void;
    on(event: "data", listener: (chunk: Uint8Array) => void): Encoder;
    on(event: "end" | "error", listener: (error?: Error) => void): Encoder;
  }
  interface BrotliOptions {
    flush?: number;
    params: Record<number, number>;
  }
  export function createGzip(options: { flush: number }): Encoder;
  export function createBrotliCompress(options: BrotliOptions): Encoder;
  export function gzipSync(bytes: Uint8Array): Uint8Array;
  export function brotliCompressSync(bytes: Uint8Array, options: BrotliOptions): Uint8Array;
  export function crc32(bytes: Uint8Array): number;
  export const constants: Record<
    "Z_SYNC_FLUSH" | "BROTLI_OPERATION_FLUSH" | "BROTLI_PARAM_QUALITY" | "BROTLI_PARAM_LGWIN",
    number
  >;
}
