import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ImageModules } from "./engine/engines.ts";

const { resolve } = createRequire(import.meta.url);
const read = (specifier: string) => readFileSync(resolve(specifier));
const compile = (specifier: string) => new WebAssembly.Module(read(specifier));

/** Compiles the pipeline's modules in Node. A Worker imports the same files instead. */
export function loadModules(): ImageModules {
  return {
    core: compile("@selvedge/wasm/image.wasm"),
    webpEncoder: compile("@jsquash/webp/codec/enc/webp_enc_simd.wasm"),
    faceModel: new Uint8Array(read("@vladmandic/face-api/model/tiny_face_detector_model.bin"))
      .buffer,
  };
}
