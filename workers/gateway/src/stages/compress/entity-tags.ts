// A compressed response may not carry the origin's strong ETag. It gets a weak one with a mark, so
// that the strong one can be restored when a client sends it back, as `If-Match` needs.

const MARK = "-compressed";
const MARKED_TAG = new RegExp(`W/"([^"]*)${MARK}"`, "g");
/** `If` is WebDAV's. */
const CONDITIONS = ["if-none-match", "if-match", "if"];

export function markTag(response: Headers): void {
  const tag = response.get("etag");
  if (tag && /^".*"$/.test(tag)) response.set("etag", `W/${tag.slice(0, -1)}${MARK}"`);
}

export function hasMarkedTag(request: Headers): boolean {
  return CONDITIONS.some((name) => request.get(name)?.includes(`${MARK}"`));
}

export function withOriginalTags(request: Request): Request {
  const restored = new Request(request);
  for (const name of CONDITIONS) {
    const value = request.headers.get(name);
    if (value) restored.headers.set(name, value.replace(MARKED_TAG, '"$1"'));
  }
  return restored;
}
