import type { Feature } from "../http/index.ts";

export const images: Feature = { name: "Images", operations: [] };
