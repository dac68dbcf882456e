import type { Stage } from "../visit.ts";

export const screen: Stage = (visit, next) => next(visit);
