import { splitLines } from "../../kit/format.ts";
import { fieldError } from "../../kit/problems.ts";

export type PurgeKind = "files" | "prefixes" | "hosts" | "tags";

const SCHEME = /^(https?:)?\/\//i;
/** A path may hold a comma or a space, but not after a file's name, nor before a second path. */
const SEVERAL = /,\s|[\s,;](\/|https?:\/\/)|^[^?]*\.([a-z][a-z\d]{1,3}|woff2)[\s,]/i;

/**
 * What the API is to purge for what was typed. A path stands for that path on each of `hosts`.
 * Throws for a line that could match nothing.
 */
export function purgeItems(kind: PurgeKind, text: string, hosts: readonly string[]): string[] {
  const lines = splitLines(text);
  if (lines.length === 0) throw fieldError(kind, "Name something to purge.");
  if (kind === "tags") return lines;
  return lines.flatMap((line) => {
    const refusal = (fault: string) => fieldError(kind, `"${line}" ${fault}`);
    if (SEVERAL.test(line)) throw refusal("names several. Put each on its own line.");
    const rest = line.replace(SCHEME, "");
    const host = rest.toLowerCase().replace(/(:\d+)?(\/.*)?$/, "");
    const isKnown = hosts.includes(host);
    if (kind === "hosts") {
      if (!isKnown && !host.includes(".")) throw refusal("is no host, such as www.example.com.");
      return rest;
    }
    const scheme = kind === "files" ? "https://" : "";
    if (/^\/(?!\/)/.test(line)) return hosts.map((each) => scheme + each + line);
    if (!isKnown && !/^https?:\/\//i.test(line)) {
      throw refusal("is no path or URL. Start it with / or https://.");
    }
    return scheme + rest;
  });
}
