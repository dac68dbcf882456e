import type { Client, SearchIndex } from "@selvedge/openapi-index";

// Everything that crosses between the host, the sandbox and the guest inside it.

export interface Sandbox {
  /** Resolves to the guest's `Outcome`. Rejects only if the sandbox itself was lost. */
  run(job: Job, host: Host, readArchive: (digest: string) => Promise<Uint8Array>): Promise<unknown>;
}

export interface Job {
  /** An ES module, from `compileScript`. */
  script: string;
  timeoutMs: number;
  maxResultLength: number;
  globals: SearchGlobals | ExecuteGlobals;
}

export interface SearchGlobals {
  tool: "search";
  defaultApi: string | undefined;
  specs: Record<string, Attempt<SpecView>>;
  servers: Record<string, Attempt<ToolList>>;
}

export interface SpecView {
  digest: string;
  /** The operations that the caller may not use. */
  hidden: number[];
  client: Client;
}

export interface ExecuteGlobals {
  tool: "execute";
  defaultApi: string | undefined;
  /** Each API's variables. */
  apis: Record<string, Record<string, Attempt<string>>>;
  variables: Record<string, Attempt<string>>;
  servers: string[];
}

/** Something the host prepared. A failure is thrown only at a script that touches it. */
export type Attempt<T> = { value: T } | { error: Failure };

export interface Failure {
  message: string;
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Tool {
  name: string;
  summary: string;
  description?: string;
  inputSchema: unknown;
  outputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean };
}

export interface ToolList {
  tools: Tool[];
  index: SearchIndex;
}

/** The guest's one way out. */
export type Host = (message: HostMessage) => Promise<Attempt<unknown>>;

export type HostMessage =
  | { type: "start" }
  | { type: "request"; api: string; request: unknown }
  | { type: "call"; server: string; tool: unknown; args: unknown };

export interface ApiRequest {
  method?: string;
  path: string;
  query?: Record<string, unknown> | string;
  headers?: Record<string, string | number | boolean | null | undefined>;
  body?: unknown;
  contentType?: string;
  rawBody?: boolean;
}

export interface ApiResult {
  success: boolean;
  status: number;
  result: unknown;
  headers: Record<string, string>;
  /** The other fields of a Cloudflare envelope, such as `result_info`. */
  [field: string]: unknown;
}

export interface Outcome {
  /** The returned value. Absent after a failure. */
  json?: string;
  error?: { message: string; line?: number };
  logs?: string;
  notices?: string[];
}

export const SCRIPT_MODULE = "script.js";
export const archiveModule = (digest: string): string => `${digest}.bin`;

export function digestsOf({ globals }: Job): string[] {
  if (globals.tool !== "search") return [];
  return Object.values(globals.specs).flatMap((spec) => ("value" in spec ? spec.value.digest : []));
}
