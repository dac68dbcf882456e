import type { Stage } from "../visit.ts";

export const images: Stage = (visit, next) => next(visit);
