import { z } from "zod";

/** One year, in seconds: the longest TTL that a setting or a rule can give. */
export const MAX_TTL = 31_536_000;
/** Names in one list of a cache key; each is looked up on every request. */
export const MAX_KEY_NAMES = 100;
/** Seconds that the origin can be given to answer. */
export const MAX_READ_TIMEOUT = 6000;

const seconds = z.int().min(0).max(MAX_TTL);
const statusCode = z.int().min(100).max(999);
const names = z.array(z.string().min(1).max(256)).max(MAX_KEY_NAMES);
const headerNames = z
  .array(z.string().regex(/^[!#$%&'*+.^_`|~\w-]{1,256}$/, "Not a header name"))
  .max(MAX_KEY_NAMES);
const parameters = z.strictObject({ all: z.boolean().optional(), list: names.optional() });

const OVERRIDE_NEEDS_DEFAULT = {
  path: ["default"],
  message: "override_origin needs a default, in seconds",
};

const statusTtl = z
  .strictObject({
    status_code: statusCode.optional(),
    status_code_range: z
      .strictObject({ from: statusCode.optional(), to: statusCode.optional() })
      .optional(),
    value: z.int().min(-1).max(MAX_TTL).describe("Seconds; 0 always revalidates, -1 never stores"),
  })
  .refine((ttl) => (ttl.status_code === undefined) !== (ttl.status_code_range === undefined), {
    message: "Give either status_code or status_code_range",
  });

const edgeTtl = z
  .strictObject({
    mode: z.enum(["respect_origin", "bypass_by_default", "override_origin"]),
    default: seconds.optional(),
    status_code_ttl: z.array(statusTtl).max(100).optional(),
  })
  .refine(
    (ttl) => ttl.mode !== "override_origin" || ttl.default !== undefined,
    OVERRIDE_NEEDS_DEFAULT,
  );

const browserTtl = z
  .strictObject({
    mode: z.enum(["respect_origin", "bypass_by_default", "override_origin", "bypass"]),
    default: seconds.optional(),
  })
  .refine(
    (ttl) => ttl.mode !== "override_origin" || ttl.default !== undefined,
    OVERRIDE_NEEDS_DEFAULT,
  );

const cacheKey = z.strictObject({
  ignore_query_strings_order: z.boolean().optional(),
  cache_by_device_type: z.boolean().optional(),
  cache_deception_armor: z.boolean().optional(),
  custom_key: z
    .strictObject({
      query_string: z
        .strictObject({ include: parameters.optional(), exclude: parameters.optional() })
        .optional(),
      header: z
        .strictObject({
          include: headerNames.optional(),
          check_presence: headerNames.optional(),
          exclude_origin: z.literal(true).optional(),
        })
        .optional(),
      cookie: z
        .strictObject({ include: names.optional(), check_presence: names.optional() })
        .optional(),
      host: z.strictObject({ resolved: z.literal(false).optional() }).optional(),
      user: z
        .strictObject({
          device_type: z.boolean().optional(),
          geo: z.boolean().optional(),
          lang: z.boolean().optional(),
        })
        .optional(),
    })
    .optional(),
});

/** What a cache rule changes for one request: the parameters of `set_cache_settings`. */
export const cacheOverridesSchema = z.strictObject({
  cache: z.boolean().optional().describe("false bypasses; true caches any file type"),
  edge_ttl: edgeTtl.optional(),
  browser_ttl: browserTtl.optional(),
  cache_key: cacheKey.optional(),
  serve_stale: z.strictObject({ disable_stale_while_updating: z.boolean().optional() }).optional(),
  read_timeout: z.int().min(1).max(MAX_READ_TIMEOUT).optional(),
  confirm_public: z
    .boolean()
    .optional()
    .describe("Stores only what a stranger gets, and shares it once a visitor has got the same"),
  // Exported rules often carry these. Each is accepted with the value that is always in force.
  respect_strong_etags: z.literal(true).optional(),
  origin_error_page_passthru: z.literal(true).optional(),
  origin_cache_control: z.literal(true).optional(),
});

export type CacheOverrides = z.infer<typeof cacheOverridesSchema>;
