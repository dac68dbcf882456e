import { z } from "zod";
import { httpUrl } from "../fields.ts";

/** The pool of a request that no rule sends elsewhere. `origin` is short for it. */
export const DEFAULT_POOL = "default";
const MAX_SERVERS = 16;

const httpOrigin = httpUrl.refine(
  (text) => !/[?#]/.test(text),
  "an origin has no query or fragment",
);

/** An HTTP or HTTPS URL, or `unix:` and the path of a socket. */
const serverUrl = z
  .string()
  .trim()
  .superRefine((text, context) => {
    if (/^unix:./.test(text)) return;
    const issue = httpOrigin.safeParse(text).error?.issues[0];
    if (issue) context.addIssue(issue.message);
  });

const originHost = z
  .string()
  .toLowerCase()
  .refine(
    (text) => /^[\w.:[\]-]+$/.test(text) && URL.canParse(`http://${text}`),
    'expected "visitor", "origin" or a host name',
  );

const pool = z.strictObject({
  urls: z.array(serverUrl).min(1).max(MAX_SERVERS),
  origin_host: originHost.optional(),
  ca: z.string().min(1).optional(),
  health_check: z
    .strictObject({
      path: z.string().regex(/^\/[!-~]*$/, "expected a path, such as /healthz"),
      interval: z.number().min(0.1).max(3600).default(10),
      timeout: z.number().min(0.1).max(25).default(5),
    })
    .optional(),
});

export type PoolConfig = z.output<typeof pool>;

export const originsKeys = {
  origin: serverUrl.optional(),
  origin_host: originHost.optional(),
  origins: z
    .record(z.string().regex(/^[a-z\d][a-z\d._-]{0,62}$/, "expected a name in lower case"), pool)
    .default({}),
};

type OriginKeys = z.output<z.ZodObject<typeof originsKeys>>;

/** Every pool by name. One that names no Host takes the top level's. */
export function poolsOf({ origin, origin_host, origins }: OriginKeys): Record<string, PoolConfig> {
  const all = origin
    ? { ...origins, [DEFAULT_POOL]: { ...origins[DEFAULT_POOL], urls: [origin] } }
    : origins;
  return Object.fromEntries(
    Object.entries(all).map(([name, own]) => [name, { origin_host, ...own }]),
  );
}

/** The first server of the default pool. */
export function mainOriginOf(config: OriginKeys): string | undefined {
  return config.origin ?? config.origins[DEFAULT_POOL]?.urls[0];
}

/** Takes a host name, or an address with or without brackets. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host);
}

/** False for a socket, an IP address or localhost, none of which can be a site's name. */
export function isNamed(serverUrl: string): boolean {
  if (serverUrl.startsWith("unix:")) return false;
  return !/^(localhost|[\d.]+|\[.*)$/.test(new URL(serverUrl).hostname);
}

/** Whether a local gateway has a binding for the server: it needs neither DNS nor TLS. */
export function isDirect(serverUrl: string): boolean {
  return !isNamed(serverUrl) && !/^https:/i.test(serverUrl);
}
