/// <reference types="@jsquash/webp/emscripten-types.d.ts" />

/** libwebp's encoder and libavif, as jSquash builds them, each in an instance that we control. */

import avifDecoder from "@jsquash/avif/codec/dec/avif_dec.js";
import avifEncoder from "@jsquash/avif/codec/enc/avif_enc.js";
import webpEncoder from "@jsquash/webp/codec/enc/webp_enc_simd.js";
import { MAX_MODULE_MEMORY } from "../limits.ts";

const PAGE_BYTES = 65_536;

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
 * Emscripten fills in the object that it is given. With the module instantiated at once, it has
 * finished when the factory returns, so no job has to yield while it holds memory.
 */
function starter<Codec extends EmscriptenWasm.Module>(
  factory: EmscriptenWasm.ModuleFactory<Codec>,
) {
  return (module: WebAssembly.Module) => {
    const codec = {
      noInitialRun: true,
      locateFile: (path: string) => path,
      // Failures are reported by the results; their chatter would only fill the log.
      print() {},
      printErr() {},
      instantiateWasm(
        imports: WebAssembly.Imports,
        ready: (instance: WebAssembly.Instance) => void,
      ) {
        const instance = new WebAssembly.Instance(module, imports);
        for (const memory of Object.values(instance.exports)) {
          if (memory instanceof WebAssembly.Memory)
            limitGrowth(Object.assign(codec, { memory }).memory);
        }
        ready(instance);
        return instance.exports;
      },
    };
    // The promise only repeats what the factory has already returned or thrown.
    factory(codec).catch(() => {});
    return codec as unknown as Codec & { memory: WebAssembly.Memory };
  };
}

export const startWebpEncoder = starter(webpEncoder);
export const startAvifEncoder = starter(avifEncoder);
export const startAvifDecoder = starter(avifDecoder);
