import type { Stage } from "../visit.ts";

export const firewall: Stage = (visit, next) => next(visit);
