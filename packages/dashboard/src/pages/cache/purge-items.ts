import { splitLines } from "../../kit/format.ts";
import { fieldError } from "../../kit/problems.ts";

export type PurgeKind = "files" | "prefixes" | "hosts" | "tags";

const SCHEME = /^https?:\/\//i;
/** A path may hold a comma or a space, but not a second path after one. */
const SEVERAL = /,\s|[\s,;](\/|https?:\/\/)/i;

/**
 * What the API is to purge for what was typed. A path stands for that path on each of `hosts`.
 * Throws for a line that could match nothing.
 */
export function purgeItems(kind: PurgeKind, text: string, hosts: readonly string[]): string[] {
  return splitLines(text).flatMap((line) => {
    if (kind === "tags") return line;
    if (SEVERAL.test(line))
      throw fieldError(kind, `"${line}" names several. Put each on its own line.`);
    if (kind === "hosts") return line;
    const scheme = kind === "files" ? "https://" : "";
    if (line.startsWith("/")) return hosts.map((host) => scheme + host + line);
    const hasHost = SCHEME.test(line) || hosts.includes(line.toLowerCase().replace(/[:/].*/, ""));
    if (!hasHost)
      throw fieldError(kind, `"${line}" is no path or URL. Start it with / or https://.`);
    return scheme + line.replace(SCHEME, "");
  });
}
