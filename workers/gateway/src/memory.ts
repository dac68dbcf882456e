import { MemoryBudget } from "@selvedge/platform/lease";

/** For every body that this isolate holds: downloads, and images that it reads or screens. */
export const bodyMemory = new MemoryBudget({ bytes: 48 * 2 ** 20, leaseMs: 120_000 });
