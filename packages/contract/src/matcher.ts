import type { Service } from "./service.ts";

export interface MatcherService extends Service {}
