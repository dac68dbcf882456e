import { matchesGlob } from "../policy.ts";

// A pattern is a method or `*`, a space, and a path in which `*` is any run of characters.

function split(pattern: string): [method: string, path: string] {
  const [method = "", ...path] = pattern.trim().split(/\s+/);
  return [method.toUpperCase(), path.join(" ")];
}

/** What a lenient server may take a path for. Servers differ in how often they decode one. */
function loosely(path: string): string {
  const bytes = path.replace(/%(25)+(?=[\da-f]{2})/gi, "%");
  const decoded = new URLSearchParams(`p=${bytes.replace(/[+&]/g, encodeURIComponent)}`).get("p");
  return (decoded ?? path)
    .toLowerCase()
    .replace(/;[^/]*/g, "")
    .split(/[/\\]/)
    .filter((segment) => segment !== "" && segment !== ".")
    .join("/");
}

/**
 * For `deny` and `approve`: whether any server might read the request as the pattern does.
 * A `method` of `*` is for a request that may override its own.
 */
export function mayMatch(pattern: string, method: string, path: string): boolean {
  const [wanted, glob] = split(pattern);
  const methods = method === "HEAD" ? ["HEAD", "GET"] : [method];
  if (wanted !== "*" && method !== "*" && !methods.includes(wanted)) return false;
  const [looseGlob, loose] = [`/${loosely(glob)}`, `/${loosely(path)}`];
  // Some frameworks take a suffix such as ".json" for the format, and not for a part of the route.
  const readings = [loose, `${loose}/`, loose.replace(/\.\w+$/, "")];
  return matchesGlob(glob, path) || readings.some((reading) => matchesGlob(looseGlob, reading));
}

/** For `reads`: whether every server reads the request as the pattern does. */
export function mustMatch(pattern: string, method: string, path: string): boolean {
  const [wanted, glob] = split(pattern);
  // A server may end the route at one of these, before the part that the pattern relies on.
  const isAmbiguous = /;|%(25)*(3b|3f|23|00)/i.test(path);
  return (wanted === "*" || wanted === method) && !isAmbiguous && matchesGlob(glob, path);
}
