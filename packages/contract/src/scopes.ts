/** The areas of Selvedge's own API, each with what it covers. */
export const AREAS = {
  zone: "The zone, and its HTTPS settings",
  tokens: "API tokens and OAuth grants",
  cache: "Cache settings and purging",
  "cache.purge": "Purging alone",
  analytics: "Analytics, advice and log import",
  images: "Image settings",
  firewall: "Firewall rules, rate limits, lists and the attack score",
  "rules.cache": "Cache rules",
  "rules.redirects": "Redirects",
  "rules.transforms": "URL rewrites and header rules",
  "rules.origin": "Origin rules",
  "rules.config": "Configuration rules",
  "rules.errors": "Error and maintenance pages",
  "rules.page": "Page Rules",
  "rules.trace": "Tracing a request through the rules",
  hash_lists: "Image hash lists",
  speed: "Speed test and Web Vitals settings",
  audit: "The log of what agents ran",
} as const;

export type Area = keyof typeof AREAS;
export type Access = "read" | "write";

/** `api.<name>` and `mcp.<name>` are the upstreams of Code Mode. A `*` stands for any. */
export type Scope = `${Area | `api.${string}` | `mcp.${string}` | "rules.*" | "*"}:${Access}`;

export const ADMIN_ID = "admin";

/** Who is calling. */
export interface Principal {
  /** The id of the token or grant, or `ADMIN_ID`. */
  id: string;
  name: string;
  scopes: Scope[];
  /** When its credential ends, in milliseconds since the epoch. */
  expiresAt?: number;
}

const SCOPE = new RegExp(
  `^((rules\\.)?\\*|${Object.keys(AREAS).join("|").replaceAll(".", "\\.")}|(api|mcp)\\.(\\*|[\\w-]{1,64})):(read|write)$`,
);

export function isScope(text: string): text is Scope {
  return SCOPE.test(text);
}

/** Whether `held` includes all of `needed`. Write includes read, and `cache` includes `cache.purge`. */
export function allows(held: readonly Scope[], needed: Scope): boolean {
  const [area = "", access] = needed.split(":");
  return held.some((scope) => {
    const [heldArea = "", heldAccess] = scope.split(":");
    const coversArea = heldArea.endsWith("*")
      ? area.startsWith(heldArea.slice(0, -1))
      : area === heldArea || (area.startsWith(`${heldArea}.`) && heldArea in AREAS);
    return coversArea && (heldAccess === "write" || access === "read");
  });
}

/** Every area that a credential can be given, with what it covers: ours, then the upstreams. */
export function grantableAreas(config: {
  apis?: object;
  mcp_servers?: object;
}): Record<string, string> {
  const upstreams = (prefix: string, noun: string, table: object = {}) =>
    Object.keys(table).map((name) => [`${prefix}.${name}`, `The ${name} ${noun}`]);
  return {
    ...AREAS,
    ...Object.fromEntries([
      ...upstreams("api", "API", config.apis),
      ...upstreams("mcp", "MCP server", config.mcp_servers),
    ]),
  };
}
