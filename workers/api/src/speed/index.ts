import type { Feature } from "../http/index.ts";

export const speed: Feature = { name: "Speed", operations: [] };
