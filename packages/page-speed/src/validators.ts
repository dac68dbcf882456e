// A rewritten page's ETag names the origin's version and the rewrites, so that a browser is told
// "not modified" only while both are as they were.

const MARKED_TAG = /W\/"([^"]*)-page\.([swd])(\w+)"/g;

/** A page that a client holds, and the condition under which the origin would confirm it. */
export interface HeldPage {
  tag: string;
  /** Names the rewrites that it had. */
  mark: string;
  condition: [name: string, value: string];
}

/** Replaces a page's ETag, or gives it one if it has only `Last-Modified`. */
export function markPage(response: Headers, mark: string): void {
  const [, weak, opaque] = /^(W\/)?"([^"]*)"$/.exec(response.get("etag") ?? "") ?? [];
  const modified = Date.parse(response.get("last-modified") ?? "");
  if (opaque) response.set("etag", `W/"${opaque}-page.${weak ? "w" : "s"}${mark}"`);
  else if (modified) response.set("etag", `W/"${modified}-page.d${mark}"`);
  else response.delete("etag");
}

export function heldPages(request: Headers): HeldPage[] {
  const tags = request.get("if-none-match");
  if (!tags?.includes("-page.")) return [];
  return [...tags.matchAll(MARKED_TAG)].map(([tag, version, kind, mark = ""]) => ({
    tag,
    mark,
    condition:
      kind === "d"
        ? ["if-modified-since", new Date(Number(version)).toUTCString()]
        : ["if-none-match", `${kind === "w" ? "W/" : ""}"${version}"`],
  }));
}
