import type { Feature } from "../http/index.ts";

export const hashLists: Feature = { name: "Hash lists", operations: [] };
