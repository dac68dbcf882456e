import { readFileSync } from "node:fs";

export function loadModule(file = "attack-score.wasm"): WebAssembly.Module {
  return new WebAssembly.Module(
    readFileSync(new URL(`../../../wasm/dist/${file}`, import.meta.url)),
  );
}

/** Model-labelled examples, a line each. The trainer never reads them. */
export function examples(name: "sqli" | "xss" | "rce" | "harmless"): string[] {
  const text = readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8");
  return text.trimEnd().split("\n");
}
