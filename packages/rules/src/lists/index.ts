export * from "./catalog.ts";
export * from "./items.ts";
export * from "./list.ts";
export { type ListedRedirect, OPTIONS as REDIRECT_OPTIONS } from "./redirect-item.ts";
export { hasFixedTarget, loopFrom, MAX_REDIRECT_CHAIN } from "./redirects.ts";
export type { Entry } from "./table.ts";
