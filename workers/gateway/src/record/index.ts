import type { Stage } from "../visit.ts";

export const record: Stage = (visit, next) => next(visit);

export async function flushRecords(_env: unknown): Promise<void> {}
