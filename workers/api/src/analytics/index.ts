import type { Feature } from "../http/index.ts";

export const analytics: Feature = { name: "Analytics", operations: [] };
