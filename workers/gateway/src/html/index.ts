import type { Stage } from "../visit.ts";

export const html: Stage = (visit, next) => next(visit);
