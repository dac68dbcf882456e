export * from "./hash.ts";
export * from "./kernel.ts";
