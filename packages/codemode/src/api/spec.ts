import { Archive, type JsonObject, serverUrl } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import type { ApiOptions } from "../options.ts";
import { isInside, pathBelow, resolvePath } from "./url.ts";

/** An API's document, and where its requests may go. */
export interface LoadedSpec {
  bytes: Uint8Array;
  archive: Archive;
  base: URL;
  otherServers: URL[];
}

export async function loadSpec(
  options: Pick<ApiOptions, "spec" | "baseUrl" | "otherServers">,
): Promise<LoadedSpec> {
  const spec: unknown = typeof options.spec === "function" ? await options.spec() : options.spec;
  const given = spec instanceof ArrayBuffer ? new Uint8Array(spec) : spec;
  const bytes = given instanceof Uint8Array ? given : compile(given).archive;
  const archive = new Archive(bytes);
  const base = URL.parse(options.baseUrl ?? serverUrl(archive.root) ?? "");
  if (!base) throw new Error("it names no absolute server URL, so a base URL must be set");
  const otherServers = (options.otherServers ?? []).map((url) => new URL(url));
  return { bytes, archive, base, otherServers };
}

/**
 * The base URL of an operation, which may name a server of its own. The credential goes along, so
 * a document's word is not enough for a place outside the API's base URL: the owner must list it.
 */
export function baseOf(definition: JsonObject, { archive, base, otherServers }: LoadedSpec): URL {
  const written = serverUrl(definition);
  if (!written) return base;
  const root = serverUrl(archive.root);
  const published = root ? URL.parse(root, base.href) : null;
  const own = new URL(written, published ?? base);
  if (published && isInside(published, own)) return resolvePath(base, pathBelow(published, own));
  if ([base, ...otherServers].some((allowed) => isInside(allowed, own))) return own;
  // A base URL that is not the published one is a mock or a proxy, and stands in for all servers.
  if (published?.origin !== base.origin) return base;
  throw new Error(
    `This operation is served at ${own}, outside the API's base URL. The owner can allow that in other_servers.`,
  );
}
