export { cloudflarePreset } from "./api/cloudflare.ts";
export { giveVerdict, type HeldRequest } from "./approval/approvals.ts";
export { CodeMode } from "./code-mode.ts";
export { redact } from "./credential.ts";
export { DEFAULT_LIMITS, type Limits } from "./limits.ts";
export type * from "./options.ts";
export type { ToolResult } from "./report.ts";
export { dynamicWorkerSandbox } from "./sandbox/loader.ts";
export type { ApiRequest, ApiResult, Sandbox } from "./sandbox/protocol.ts";
