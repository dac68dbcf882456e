import { z } from "zod";
import { envName, headerName, httpUrl } from "../fields.ts";

/** The name of Selvedge's own API. */
export const OWN_API = "edge";

const CREDENTIALS = ["bearer_env", "header", "query", "basic", "user_credential", "oauth"] as const;

const name = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,63}$/, "a name has up to 64 letters, digits, - and _");

const requestPatterns = z
  .array(
    z
      .string()
      .trim()
      .regex(
        /^(\*|GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)\s+[/*][^\s?#{}]*$/i,
        'expected a method or *, then a path with no query, and with * for each {name}: "POST /*/search"',
      ),
  )
  .optional();

/** One phase's rules can be reached by name and by ID, so a pattern for one path would guard nothing. */
const ownPatterns = requestPatterns.refine(
  (patterns = []) => !patterns.some((pattern) => /rulesets(?!\*$)/i.test(pattern)),
  'a ruleset has several paths: guard them all, as in "* */rulesets*", or withhold the scope',
);

const toolPatterns = z
  .array(z.string().regex(/^\S+$/, 'expected the name of a tool, such as "delete_*"'))
  .optional();

const upstreamKeys = {
  bearer_env: envName.optional(),
  header: z.strictObject({ name: headerName, value_env: envName }).optional(),
  query: z.strictObject({ name: z.string().min(1), value_env: envName }).optional(),
  basic: z
    .strictObject({
      username: z.string().optional(),
      username_env: envName.optional(),
      password_env: envName.optional(),
    })
    .refine(
      (basic) => basic.username_env ?? basic.password_env,
      "expected password_env, username_env or both",
    )
    .optional(),
  /** Each user pastes a credential of their own, which is sent in this way. */
  user_credential: z
    .union(
      [
        z.enum(["bearer", "basic"]),
        z.strictObject({ header: headerName }),
        z.strictObject({ query: z.string().min(1) }),
      ],
      'expected "bearer", "basic", { header = "Name" } or { query = "name" }',
    )
    .optional(),
  /** Each user signs in at the upstream. */
  oauth: z
    .strictObject({
      authorize_url: httpUrl,
      token_url: httpUrl,
      client_id: z.string().min(1),
      client_secret_env: envName.optional(),
      client_auth: z.enum(["post", "basic"]).default("post"),
      scopes: z.array(z.string()).default([]),
    })
    .optional(),
  headers: z
    .record(
      headerName.refine(
        (header) => !/^(authorization|cookie)$/i.test(header),
        "secrets are named, not written: use bearer_env or header",
      ),
      z.string().regex(/^[ -~]*$/, "expected printable ASCII"),
    )
    .optional(),
  read_only: z.boolean().default(false),
};

export type UpstreamConfig = z.output<z.ZodObject<typeof upstreamKeys>>;

const credentialsOf = (upstream: UpstreamConfig) => CREDENTIALS.filter((key) => upstream[key]);
const ONE_CREDENTIAL = `expected at most one of ${CREDENTIALS.join(", ")}`;

const api = z
  .strictObject({
    spec: z.string().min(1).optional(),
    preset: z.literal("cloudflare").optional(),
    base_url: httpUrl
      .refine((text) => !/[?#]/.test(text), "a base URL has no query or fragment")
      .optional(),
    other_servers: z.array(httpUrl).optional(),
    graphql_path: z.string().startsWith("/").optional(),
    account_id: z.string().min(1).optional(),
    zone_id: z.string().min(1).optional(),
    about: z.string().max(80).optional(),
    reads: requestPatterns,
    deny: requestPatterns,
    approve: requestPatterns,
    ...upstreamKeys,
  })
  .superRefine((value, context) => {
    const fault = (message: string, ...path: string[]) =>
      context.addIssue({ code: "custom", message, path });
    if (credentialsOf(value).length > 1) fault(ONE_CREDENTIAL);
    if (!value.spec && !value.preset)
      fault("expected the file or URL of an OpenAPI document", "spec");
    if (value.preset && credentialsOf(value).length === 0) {
      fault("expected the name of the variable that holds an API token", "bearer_env");
    }
  });

export type ApiConfig = z.output<typeof api>;

const mcpServer = z
  .strictObject({ url: httpUrl, deny: toolPatterns, approve: toolPatterns, ...upstreamKeys })
  .refine((value) => credentialsOf(value).length <= 1, ONE_CREDENTIAL);

export const codemodeKeys = {
  default_api: name.default(OWN_API),
  apis: z
    .record(
      name.refine((text) => text !== OWN_API, `"${OWN_API}" is Selvedge's own API`),
      api,
    )
    .default({}),
  mcp_servers: z.record(name, mcpServer).default({}),
  codemode: z
    .strictObject({
      timeout_ms: z.int().min(500).max(300_000).default(60_000),
      max_requests: z.int().min(1).max(1000).default(200),
      max_result_length: z.int().min(1000).max(2_000_000).default(40_000),
      /** Local sandbox processes, each with one script. Cloudflare keeps scripts apart by itself. */
      sandboxes: z.int().min(1).max(32).default(8),
      /** Of each local sandbox process. */
      memory_mb: z.int().min(256).default(512),
      /** The folder of a sentence model, or `false` to search by words alone. The default is the hub's. */
      model: z
        .union([z.string().min(1), z.literal(false)], "expected a folder, or false")
        .optional(),
      /** How often each API's document is read again. A change to its file is seen at once. */
      refresh_seconds: z.int().min(1).default(900),
      /** Whether an MCP client's own user may approve requests, and not only the admin token. */
      elicit: z.boolean().default(true),
      /** For Selvedge's own API. */
      edge: z.strictObject({ deny: ownPatterns, approve: ownPatterns }).prefault({}),
      /** Web pages on other origins that may call `/mcp`. */
      allowed_origins: z.array(httpUrl).default([]),
    })
    .prefault({}),
};

/** A credential as a user pastes it. */
export const userSecret = z
  .string()
  .trim()
  .max(8000)
  .regex(/^[ -~]+$/, "expected printable ASCII on one line");

type Tables = Record<"apis" | "mcp_servers", Record<string, UpstreamConfig>>;

/** The upstreams for which each user has a credential of their own, by `api.<name>` or `mcp.<name>`. */
export function perUserUpstreams({ apis, mcp_servers }: Tables): Map<string, UpstreamConfig> {
  const named = (prefix: string, table: Tables["apis"]) =>
    Object.entries(table).map(([key, upstream]) => [`${prefix}.${key}`, upstream] as const);
  const all = [...named("api", apis), ...named("mcp", mcp_servers)];
  return new Map(all.filter(([, upstream]) => upstream.user_credential ?? upstream.oauth));
}
