import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Kernel } from "./kernel.ts";

/** A kernel in Node. A Worker imports the module instead, as it may not compile one. */
export function loadKernel(): Kernel {
  const path = createRequire(import.meta.url).resolve("@selvedge/wasm/hash-match.wasm");
  return new Kernel(new WebAssembly.Module(readFileSync(path)));
}
