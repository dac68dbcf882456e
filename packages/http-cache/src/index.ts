export * from "./decision.ts";
export * from "./overrides.ts";
