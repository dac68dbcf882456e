/// <reference types="@jsquash/webp/emscripten-types.d.ts" />

/** libwebp as jSquash builds it, in an instance that we control. It writes lossless WebP. */

import webpEncoder from "@jsquash/webp/codec/enc/webp_enc_simd.js";
import { defaultOptions } from "@jsquash/webp/meta.js";
import type { Size } from "@selvedge/image-url";
import { areaOf } from "../geometry/orientation.ts";
import { MAX_MODULE_MEMORY } from "../limits.ts";

const PAGE_BYTES = 65_536;
/** `encode` has a result and four parameters. */
const ENCODE_TYPES = 5;
/** A string reaches C++ as its length and then its bytes. */
const LENGTH_BYTES = 4;

type Call = (...args: number[]) => number;

/** What the pinned build calls these, after minifying. */
const NAMES = { registerFunction: "f", malloc: "z", free: "A" };
/** For a lossless file, `quality` is effort. */
const OPTIONS = { ...defaultOptions, lossless: 1, method: 3, quality: 25 };

export interface Libwebp {
  memory: WebAssembly.Memory;
  /** `fill` writes the RGBA pixels straight into the codec's memory. Null is a failure. */
  encode(size: Size, fill: (pixels: Uint8Array) => void): Uint8Array | null;
}

/** Makes the codec's `malloc` fail at the limit. Left alone, it would grow to 2 GB. */
function limitGrowth(memory: WebAssembly.Memory): void {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * PAGE_BYTES > MAX_MODULE_MEMORY) {
      throw new RangeError("The memory limit is reached");
    }
    return grow(pages);
  };
}

/**
 * The glue wants a whole picture, and copies it in byte by byte. So it is given an empty one, and
 * the function that it then calls is given the address from `pixels` instead.
 */
function instantiate(
  module: WebAssembly.Module,
  imports: WebAssembly.Imports,
  pixels: () => number,
) {
  const library = imports.a as Record<string, Call>;
  const register = library[NAMES.registerFunction] as Call;
  // The glue looks each function up in the table as it registers it.
  library[NAMES.registerFunction] = (name, types, ...details) => {
    if (types === ENCODE_TYPES)
      table.get = (index): Call => {
        Reflect.deleteProperty(table, "get");
        const encode = table.get(index) as Call;
        return (target, _empty, ...rest) => encode(target, pixels(), ...rest);
      };
    return register(name, types, ...details);
  };
  const instance = new WebAssembly.Instance(module, imports);
  const exported = Object.values(instance.exports);
  const table = exported.find((each) => each instanceof WebAssembly.Table) as WebAssembly.Table;
  const memory = exported.find((each) => each instanceof WebAssembly.Memory) as WebAssembly.Memory;
  limitGrowth(memory);
  const [malloc, free] = [
    instance.exports[NAMES.malloc] as Call,
    instance.exports[NAMES.free] as Call,
  ];
  return { instance, memory, malloc, free };
}

/**
 * Emscripten fills in the object that it is given. With the module instantiated at once, it has
 * finished when the factory returns, so no job has to yield while it holds memory.
 */
export function startLibwebp(module: WebAssembly.Module): Libwebp {
  let address = 0;
  let started: ReturnType<typeof instantiate> | undefined;
  const glue = {
    noInitialRun: true,
    locateFile: (path: string) => path,
    // Failures are reported by the results; their chatter would only fill the log.
    print() {},
    printErr() {},
    instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void) {
      started = instantiate(module, imports, () => address);
      ready(started.instance);
      return started.instance.exports;
    },
  };
  // The promise only repeats what the factory has already returned or thrown.
  webpEncoder(glue).catch(() => {});
  if (!started) throw new Error("The codec did not start");
  const { memory, malloc, free } = started;
  const { encode } = glue as unknown as Awaited<ReturnType<typeof webpEncoder>>;
  return {
    memory,
    encode(size, fill) {
      const length = 4 * areaOf(size);
      address = malloc(LENGTH_BYTES + length);
      if (address === 0) return null;
      try {
        new DataView(memory.buffer).setUint32(address, length, true);
        fill(new Uint8Array(memory.buffer, address + LENGTH_BYTES, length));
        return encode(new Uint8Array(), size.width, size.height, OPTIONS);
      } finally {
        free(address);
      }
    },
  };
}
