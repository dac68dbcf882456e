import type { Feature } from "../http/index.ts";

export const firewall: Feature = { name: "Firewall", operations: [] };
