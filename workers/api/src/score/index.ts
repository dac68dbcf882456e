import type { Feature } from "../http/index.ts";

export const score: Feature = { name: "Attack score", operations: [] };
