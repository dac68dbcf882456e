import { z } from "zod";
import { isTarget, NOT_A_TARGET } from "../request/targets.ts";

/** What Page Rule actions add up to: the parameters of a rule in each phase. */
export interface Effect {
  cache?: object;
  cacheKey?: object;
  edgeTtl?: object;
  config?: object;
  route?: object;
}

const onOff = z.enum(["on", "off"]);
const names = z.array(z.string()).optional();
const allOrNames = z.union([z.literal("*"), z.array(z.string())]).optional();
/** A list with commas, or any other regular expression, would match no cookie and say nothing. */
const cookiePattern = z
  .string()
  .max(1000)
  .refine(
    (text) => /[^|\s]/.test(text) && !/[,;^$\\()[\]{}+?]|[^|\s]\s+[^|\s]/.test(text),
    "Expected cookie names between |, in which only .* is special, such as wp-.*|session",
  )
  .describe("Such as wp-.*|session");

function action<const Id extends string, Value extends z.ZodType>(
  id: Id,
  value: Value,
  effect: (value: z.infer<Value>) => Effect = () => ({}),
) {
  return { id, schema: z.strictObject({ id: z.literal(id), value }), effect };
}

const noValue = z.unknown().optional();

/** Accepted with the one value that is always in force. */
const only = <const Id extends string>(id: Id, value: "on" | "off") =>
  action(id, z.literal(value, `Not supported: ${id} is always "${value}" here`));

const keyFields = z.strictObject({
  query_string: z.strictObject({ include: allOrNames, exclude: allOrNames }).optional(),
  header: z
    .strictObject({
      include: names,
      check_presence: names,
      exclude: z.array(z.string().regex(/^origin$/i, "Only Origin can be excluded")).optional(),
    })
    .optional(),
  cookie: z.strictObject({ include: names, check_presence: names }).optional(),
  host: z.strictObject({ resolved: z.boolean().optional() }).optional(),
  user: z.record(z.string(), z.boolean()).optional(),
});

function customKey({ query_string = {}, header, ...rest }: z.infer<typeof keyFields>) {
  const chosen = Object.entries(query_string).filter(([, given]) => given.length > 0);
  const query = chosen.map(([how, given]) => [
    how,
    given === "*" ? { all: true } : { list: given },
  ]);
  return {
    ...rest,
    ...(header && { header: { include: header.include, check_presence: header.check_presence } }),
    ...(query.length > 0 && { query_string: Object.fromEntries(query) }),
  };
}

const ttlByStatus = z.record(
  z
    .string()
    .regex(/^\d{3}(?:-\d{3})?$/, "Expected a status such as 404, or a range such as 500-599"),
  z.union([z.int(), z.enum(["no-cache", "no-store"])]),
);

/** A single status goes before any range that holds it. */
function statusTtls(ttls: z.infer<typeof ttlByStatus>) {
  return Object.entries(ttls).map(([statuses, ttl]) => {
    const [from, to = from] = statuses.split("-").map(Number);
    const value = typeof ttl === "number" ? ttl : { "no-cache": 0, "no-store": -1 }[ttl];
    return { status_code_range: { from, to }, value };
  });
}

const ACTIONS = [
  action(
    "forwarding_url",
    z.strictObject({
      url: z
        .string()
        .trim()
        .min(1)
        .max(1500)
        .refine((url) => isTarget(url.replace(/\$\d/g, "x")), NOT_A_TARGET)
        .describe("$1 is what the first * matched"),
      status_code: z.literal([301, 302]).optional(),
    }),
  ),
  action("always_use_https", noValue),
  action(
    "cache_level",
    z.enum(["bypass", "basic", "simplified", "aggressive", "cache_everything"]),
    (level) =>
      level === "bypass" || level === "cache_everything"
        ? { cache: { cache: level !== "bypass" } }
        : { config: { cache_level: level } },
  ),
  action("edge_cache_ttl", z.int(), (seconds) => ({
    edgeTtl: { mode: "override_origin", default: seconds },
  })),
  action("cache_ttl_by_status", ttlByStatus, (ttls) => ({
    edgeTtl: { status_code_ttl: statusTtls(ttls) },
  })),
  action("browser_cache_ttl", z.int(), (seconds) => ({
    cache: {
      browser_ttl: seconds
        ? { mode: "override_origin", default: seconds }
        : { mode: "respect_origin" },
    },
  })),
  action("bypass_cache_on_cookie", cookiePattern),
  action("cache_on_cookie", cookiePattern),
  action("cache_key_fields", keyFields, (fields) => ({
    cacheKey: { custom_key: customKey(fields) },
  })),
  action("cache_by_device_type", onOff, (value) => ({
    cacheKey: { cache_by_device_type: value === "on" },
  })),
  action("cache_deception_armor", onOff, (value) => ({
    cacheKey: { cache_deception_armor: value === "on" },
  })),
  action("sort_query_string_for_cache", onOff, (value) => ({
    cacheKey: { ignore_query_strings_order: value === "on" },
  })),
  action("host_header_override", z.string(), (host_header) => ({ route: { host_header } })),
  action("resolve_override", z.string().describe("An origin's name in selvedge.toml"), (host) => ({
    route: { origin: { host } },
  })),
  action("polish", z.enum(["off", "lossless", "lossy"]), (polish) => ({ config: { polish } })),
  action("rocket_loader", onOff, (value) => ({ config: { rocket_loader: value === "on" } })),
  action("responsive_images", onOff, (value) => ({
    config: { responsive_images: value === "on" },
  })),
  action("preload_lcp", onOff, (value) => ({ config: { preload_lcp: value === "on" } })),
  action("disable_performance", noValue, () => ({
    config: { polish: "off", rocket_loader: false, responsive_images: false, preload_lcp: false },
  })),
  action("disable_apps", noValue),
  action("disable_zaraz", noValue),
  only("explicit_cache_control", "on"),
  only("origin_error_page_pass_thru", "on"),
  only("respect_strong_etag", "on"),
  only("automatic_https_rewrites", "off"),
  only("browser_check", "off"),
  only("email_obfuscation", "off"),
  only("mirage", "off"),
  only("opportunistic_encryption", "off"),
  only("response_buffering", "off"),
  only("true_client_ip_header", "off"),
] as const;

type Schema = (typeof ACTIONS)[number]["schema"];

export const actionSchema = z.discriminatedUnion(
  "id",
  ACTIONS.map(({ schema }) => schema) as [Schema],
  {
    error: ({ code, input }) =>
      code === "invalid_union"
        ? `The action ${JSON.stringify((input as { id?: unknown }).id)} is not supported`
        : undefined,
  },
);

export type PageRuleAction = z.infer<typeof actionSchema>;

export function effectOf(actions: readonly PageRuleAction[]): Effect {
  const total: Effect = {};
  for (const { id, value } of actions) {
    const effect = ACTIONS.find((each) => each.id === id)?.effect(value as never) ?? {};
    for (const part of Object.keys(effect) as (keyof Effect)[]) {
      total[part] = { ...total[part], ...effect[part] };
    }
  }
  return total;
}
