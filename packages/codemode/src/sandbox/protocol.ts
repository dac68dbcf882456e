import type { Client, Meaning, SearchIndex } from "@selvedge/openapi-index";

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
  /** Why there are no meanings, if there are none. */
  whyWordsAlone?: string | undefined;
}

export interface SpecView {
  digest: string;
  /** The operations that the caller may not use. */
  hidden: number[];
  client: Client;
  meanings?: Meanings;
}

export interface ExecuteGlobals {
  tool: "execute";
  defaultApi: string | undefined;
  /** Each API's variables. */
  apis: Record<string, Record<string, Attempt<string>>>;
  variables: Record<string, Attempt<string>>;
  servers: string[];
  /** Present if the script can pause for approval. */
  tape?: Tape | undefined;
}

/** The times and random numbers that a script drew, by source. It draws the same when it goes on. */
export type Tape = Record<string, (string | number)[]>;

/** Something the host prepared. A failure is thrown only at a script that touches it. */
export type Attempt<T> = { value: T } | { error: Failure };

export interface Failure {
  message: string;
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** The request waits for approval, and the script with it. */
  held?: true;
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
  meanings?: Meanings;
}

/** Of the words in the script. */
export type Meanings = Map<string, Meaning> | undefined;

/** The guest's one way out. */
export type Host = (message: HostMessage) => Promise<Attempt<unknown>>;

export type HostMessage =
  | { type: "start" }
  | { type: "request"; api: string; request: unknown }
  | { type: "paginate"; api: string; request: unknown; max: unknown }
  | { type: "store"; key: unknown; json?: string | null }
  | { type: "call"; server: string; tool: unknown; args: unknown };

export interface ApiRequest {
  method?: string;
  path: string;
  /** Values for the `{name}`s in `path`. */
  params?: Record<string, unknown>;
  query?: Record<string, unknown> | string;
  headers?: Record<string, string | number | boolean | null | undefined>;
  body?: unknown;
  contentType?: string;
  rawBody?: boolean;
  timeoutMs?: number;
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
  /** The same in full, if it was cut and is not too large to keep. */
  whole?: string;
  images?: { mimeType: string; data: string }[];
  /** `lines` are the script's, from where it failed out to its callers. */
  error?: { message: string; lines?: number[] };
  tape?: Tape;
  logs?: string;
  notices?: string[];
}

export const SCRIPT_MODULE = "script.js";
export const BUFFER_MODULE = "buffer.js";
export const archiveModule = (digest: string): string => `${digest}.bin`;

export function digestsOf({ globals }: Job): string[] {
  if (globals.tool !== "search") return [];
  return Object.values(globals.specs).flatMap((spec) => ("value" in spec ? spec.value.digest : []));
}
