import type { Stage } from "../visit.ts";

export const cache: Stage = (visit, next) => next(visit);
