import type { Service } from "./service.ts";

export interface AnalyticsService extends Service {}
