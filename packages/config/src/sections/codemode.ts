import { z } from "zod";
import { envName, headerName, httpUrl } from "../fields.ts";

/** The name of Selvedge's own API. */
export const OWN_API = "edge";

const CREDENTIALS = ["bearer_env", "header", "query", "basic"] as const;

const name = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,63}$/, "a name has up to 64 letters, digits, - and _");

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
  .strictObject({ url: httpUrl, ...upstreamKeys })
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
      timeout_ms: z.int().min(500).max(300_000).default(10_000),
      max_requests: z.int().min(1).max(1000).default(200),
      max_result_length: z.int().min(1000).max(2_000_000).default(40_000),
      /** Local sandbox processes, each with one script. Cloudflare keeps scripts apart by itself. */
      sandboxes: z.int().min(1).max(32).default(8),
      /** Of each local sandbox process. */
      memory_mb: z.int().min(256).default(512),
      /** Web pages on other origins that may call `/mcp`. */
      allowed_origins: z.array(httpUrl).default([]),
    })
    .prefault({}),
};
