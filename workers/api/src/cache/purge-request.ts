import { type PurgeKind, type PurgeTarget, purgeTarget } from "@selvedge/http-cache";
import { z } from "zod";

/** Entries in each list of one request; Cloudflare takes 100, or 500 URLs. */
export const MAX_PURGE_TARGETS = 1000;
/** Characters in one entry: no longer URL is ever cached. */
export const MAX_TARGET_LENGTH = 8192;

const EXPECTED: Record<PurgeKind, string> = {
  url: "expected one full URL, such as https://example.com/app.css; for a wildcard, use prefixes",
  prefix: "expected one host and path with no query or wildcard, such as example.com/images/",
  host: "expected one host name with no path or wildcard, such as www.example.com",
  tag: "expected one tag, not empty and with no comma",
};

const text = (kind: PurgeKind) =>
  z
    .string()
    .max(MAX_TARGET_LENGTH)
    .refine((value) => purgeTarget(kind, value) !== undefined, EXPECTED[kind]);

const listOf = <T>(entry: z.ZodType<T>) => z.array(entry).max(MAX_PURGE_TARGETS).optional();

const fileWithHeaders = z.object({
  url: text("url"),
  headers: z.record(z.string(), z.string()).optional().describe("Ignored: every variant is purged"),
});

export const purgeRequest = z
  .strictObject({
    purge_everything: z.boolean().optional(),
    files: listOf(z.union([text("url"), fileWithHeaders], { error: EXPECTED.url })).describe(
      "Full URLs. Resized and polished versions of an image go with it",
    ),
    prefixes: listOf(text("prefix")).describe("Host and path, such as example.com/images/"),
    hosts: listOf(text("host")),
    tags: listOf(text("tag")).describe("Values of the origin's Cache-Tag header"),
  })
  .refine(
    (body) =>
      Object.values(body).some((value) => (Array.isArray(value) ? value.length > 0 : value)),
    "expected one of purge_everything, files, prefixes, hosts or tags",
  );

export function targetsOf(body: z.output<typeof purgeRequest>): PurgeTarget[] | "everything" {
  if (body.purge_everything) return "everything";
  const { files = [], prefixes = [], hosts = [], tags = [] } = body;
  return [
    ...files.map((file) => purgeTarget("url", typeof file === "string" ? file : file.url)),
    ...prefixes.map((prefix) => purgeTarget("prefix", prefix)),
    ...hosts.map((host) => purgeTarget("host", host)),
    ...tags.map((tag) => purgeTarget("tag", tag)),
  ].filter((target) => target !== undefined);
}
