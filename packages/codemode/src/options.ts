import type { Limits } from "./limits.ts";
import type { ApiRequest, ApiResult, Sandbox } from "./sandbox/protocol.ts";

/** Whoever sent the MCP request. Extend it with whatever your hooks need to know. */
export interface Caller {
  /**
   * Asked about `api.<name>:read`, `api.<name>:write`, `mcp.<name>:read` and `mcp.<name>:write`,
   * and about the `x-scope`s of an API with `ownScopes`. Without it, everything is allowed.
   */
  permits?(scope: string): boolean;
  /** This caller's own. `store`, approvals and the cancel message of older clients need it. */
  storage?: Storage;
  /**
   * For a caller who can ask for more access: the `WWW-Authenticate` value that asks for `scope`.
   * A script that fails for want of one, having written nothing, is then answered with 403.
   */
  challenge?(scope: string): string;
}

/** Text that outlasts a call. A write is seen by the very next read, from any isolate. */
export interface Storage {
  get(space: Space, key: string): Promise<string | null>;
  /** Sets a value, or deletes it with `null`, and gives the one before, all in one step. */
  swap(space: Space, key: string, value: string | null, ttlMs: number): Promise<string | null>;
}

/** Kinds of value, so that a storage can limit each apart. A value is under 1.5 MB. */
export type Space = "store" | "result" | "run" | "approval" | "verdict" | "signal";

/** Added by the host to each request. Scripts never see it. */
export type Credential =
  | { type: "bearer"; token: string }
  | { type: "basic"; username: string; password: string }
  | { type: "header" | "query"; name: string; value: string };

export interface UpstreamOptions<C extends Caller = Caller> {
  /** A function is asked each time. If it throws, only the calls to this upstream fail. */
  credential?: Credential | (() => Credential);
  /** The caller's own credential, which is used in place of `credential` if there is one. */
  userCredential?(caller: C): Promise<Credential | undefined>;
  /** Fixed headers that are not secret, such as an API version. */
  headers?: Record<string, string>;
  /** Refuses writes, whoever the caller is. */
  readOnly?: boolean;
  /** What is never sent: patterns such as `* /admin/*`, or for an MCP server, `delete_*`. */
  deny?: string[];
  /** What is sent only once the owner has approved it, in the same form. */
  approve?: string[];
}

/** An OpenAPI document, or the archive that `@selvedge/openapi-index` compiled from one. */
export type Spec = Uint8Array | object;

/** A value, or a way to find it out when a script first names it. */
export type Variable =
  string | ((request: (call: ApiRequest) => Promise<ApiResult>) => Promise<string>);

export interface ApiOptions<C extends Caller = Caller> extends UpstreamOptions<C> {
  /** A function is called when the API is first needed. */
  spec: Spec | (() => Promise<Spec>);
  /** Asked before each use of the document. When its answer changes, `spec` is called again. */
  specVersion?(): Promise<string>;
  /** Requests that change nothing, whatever their method: patterns such as `POST /search`. */
  reads?: string[];
  /** The default is the document's first server. */
  baseUrl?: string;
  /** URLs outside `baseUrl` at which single operations of the document may be served. */
  otherServers?: string[];
  /** A few words on what it is for, shown beside its name. */
  about?: string;
  /** Where GraphQL is served, if the document does not list it as a path ending in `/graphql`. */
  graphqlPath?: string;
  /** The API checks the caller itself, and its operations name what they need in `x-scope`. */
  ownScopes?: boolean;
  /** Strings for scripts, such as `accountId`: on the API's client, and as globals. */
  variables?: Record<string, Variable>;
  /** Arguments of `execute` that set a variable for one call: `{account_id: "accountId"}`. */
  arguments?: Record<string, string>;
  /** Sends the requests instead of the global `fetch`, for instance to a service binding. */
  fetch?(request: Request, caller: C): Promise<Response>;
}

export interface McpServerOptions<C extends Caller = Caller> extends UpstreamOptions<C> {
  /** A Streamable HTTP endpoint. */
  url: string;
}

/** One request or tool call that a script asked for. It holds no query, header or body. */
export interface RequestRecord {
  /** `api.<name>` or `mcp.<name>`. */
  target: string;
  /** An HTTP method, or `MCP`. */
  method: string;
  /** The path below the base URL, or the tool's name. */
  path: string;
  write: boolean;
  /**
   * `unanswered` was sent, and may have taken effect. `planned` was kept back by a dry run, and
   * `held` for approval. `replayed` was sent by an earlier call, from which this one went on.
   */
  outcome: "answered" | "unanswered" | "refused" | "planned" | "held" | "replayed";
  /** The HTTP status. For a tool call, 200 or, after a tool error, 500. */
  status: number | null;
}

/** `beforeExecute` and `onExecute` get the same object, which is filled in between them. */
export interface Execution {
  code: string;
  dryRun: boolean;
  /** Milliseconds since the epoch. */
  startedAt: number;
  durationMs: number;
  requests: RequestRecord[];
  /** Why the script failed, if it did. */
  error: string | null;
}

export interface CodeModeOptions<C extends Caller = Caller> {
  /** Usually `dynamicWorkerSandbox(env.LOADER)`. Those in a list get one script at a time each. */
  sandbox: Sandbox | Sandbox[];
  apis?: Record<string, ApiOptions<C>>;
  /** What `spec` and `api` mean. The default is the first API. */
  defaultApi?: string;
  mcpServers?: Record<string, McpServerOptions<C>>;
  /**
   * Word vectors, with which search ranks by meaning too. They are read again when `version`
   * changes. If either throws, search uses words alone and gives the reason.
   */
  lexicon?: { version(): Promise<string>; read(): Promise<Uint8Array> };
  limits?: Partial<Limits>;
  /** How the server introduces itself. */
  serverInfo?: { name: string; version: string };
  /** Whether the user of an MCP client may approve requests, when it asks. The default is true. */
  elicit?: boolean;
  /** Where else a request can be approved, in words for the agent to pass on. */
  approveAt?(caller: C): string;
  /** Awaited before every `execute`. If it throws, the script is not run. */
  beforeExecute?(execution: Execution, caller: C): void | Promise<void>;
  /** Awaited after every `execute`, failed ones too. If it throws, the error is only logged. */
  onExecute?(execution: Execution, caller: C): void | Promise<void>;
}

export interface CallOptions {
  /** Ends the script early, and revokes its access. */
  signal?: AbortSignal;
}

export interface ExecuteOptions extends CallOptions {
  /** Reads happen, and writes are only listed. */
  dryRun?: boolean;
  /** Values for the APIs' `arguments`. */
  given?: Record<string, string | undefined>;
}
