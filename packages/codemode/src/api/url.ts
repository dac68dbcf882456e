/** `template` with each `{name}` replaced by that one of `params`, escaped as one segment. */
export function fillPath(template: string, params: Record<string, unknown> | undefined): string {
  if (!params) return template;
  const stray = Object.keys(params).find((name) => !template.includes(`{${name}}`));
  if (stray) throw new Error(`The path has no {${stray}}. Query parameters go in query`);
  return template.replace(/\$?\{([^{}/]+)\}/g, (placeholder, name: string) => {
    const value = params[name];
    const text = value === undefined || typeof value === "object" ? "" : String(value);
    // A URL has no way to escape these.
    if (!/^\.{0,2}$/.test(text)) return encodeURIComponent(text);
    const shown = JSON.stringify(value)?.slice(0, 50);
    throw new Error(`params.${name} is ${shown}, which cannot stand for ${placeholder}`);
  });
}

/** `path` below `base`. A full URL is accepted if it lies there, as the link to a next page does. */
export function resolvePath(base: URL, path: string): URL {
  const placeholder = /\$?\{[\w.-]+\}/.exec(path.split("?", 1)[0] ?? "")?.[0];
  if (placeholder)
    throw new Error(`The path still has the placeholder ${placeholder}: give it in params`);
  const url = URL.parse(
    /^([a-z][a-z\d+.-]*:)?\/\//i.test(path) ? path : `${prefixOf(base)}/${path.replace(/^\//, "")}`,
    base.href,
  );
  if (!url || !isInside(base, url)) throw new Error(`The path ${path} leaves the API's base URL`);
  url.hash = "";
  return url;
}

export const prefixOf = (base: URL) => base.origin + base.pathname.replace(/\/+$/, "");

export function isInside(base: URL, url: URL): boolean {
  if (url.username || url.password) return false;
  if (!`${url.origin}${url.pathname}/`.startsWith(`${prefixOf(base)}/`)) return false;
  // Servers differ in how often they decode a path, and in what they take for a separator.
  const decoded = url.pathname
    .replace(/%(25)+/g, "%")
    .replace(/%(2e|2f|5c|3b)/gi, (sequence) => decodeURIComponent(sequence));
  return !decoded.split(/[/\\;]/).includes("..");
}

/** `url` without a second copy of the base URL's path, as in `/v1/v1/orders`. */
export function withoutRepeatedBase(base: URL, url: URL): URL {
  const prefix = prefixOf(base).slice(base.origin.length);
  const single = new URL(url);
  if (url.pathname.startsWith(`${prefix}${prefix}/`))
    single.pathname = url.pathname.slice(prefix.length);
  return single;
}

/** The path as the API's document writes it. */
export function pathBelow(base: URL, url: URL): string {
  return (url.origin + url.pathname).slice(prefixOf(base).length) || "/";
}
