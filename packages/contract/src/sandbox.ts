import type { Service } from "./service.ts";

export interface SandboxService extends Service {}
