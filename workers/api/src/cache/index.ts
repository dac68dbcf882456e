import type { Feature } from "../http/index.ts";

export const cache: Feature = { name: "Cache", operations: [] };
