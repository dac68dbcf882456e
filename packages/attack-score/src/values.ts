/** One piece of text that a visitor chose. It stays encoded: the model decodes it. */
export interface Value {
  /** Where it was found: `path`, `query`, `cookie`, `header`, `form`, `json`, `multipart`, `body`. */
  part: string;
  /** The parameter, cookie, header or key, if it has a plain name. */
  name?: string | undefined;
  /** Every name that it stands under, plain or not, if that is more than `name`. */
  label?: string | undefined;
  text: string;
}

export interface BodyValues {
  values: Value[];
  /** Some of the body could hold text, and went unread. */
  truncated: boolean;
}

/** How much of a body's text is read, after decompression. Bounds memory and CPU per request. */
export const MAX_BODY_BYTES = 128 * 1024;

/** The headers that applications commonly store, log or show. */
const SCORED_HEADERS = [
  "user-agent",
  "referer",
  "accept-language",
  "content-type",
  "x-forwarded-for",
  "x-forwarded-host",
] as const;

/** Such a name cannot carry an attack, and is safe to repeat in a log. */
const PLAIN_NAME = /^(?:[\w.[\]-]|%5[bd]){1,64}$/i;

export function isPlainName(name: string): boolean {
  return PLAIN_NAME.test(name);
}

/** Such as `query:q`, or `path`: how events and exceptions name a value's place. */
export function fieldOf({ part, name }: Value): string {
  return name ? `${part}:${name.replace(/%5[bd]/gi, decodeURIComponent)}` : part;
}

/** Whether a value is in one of `fields`, where a final `*` stands for any rest. */
export function isAmong(fields: readonly string[], value: Value): boolean {
  const own = fieldOf(value);
  return fields.some((field) =>
    field.endsWith("*") ? own.startsWith(field.slice(0, -1)) : own === field,
  );
}

/** What a browser leaves unescaped in an address that a form or a link made. */
const ESCAPED_ADDRESS = /^[\w.~%+*=&/?:,@!()[\]-]*$/;

/**
 * A page of this site was scored when it was asked for. To score its address again, as the referrer
 * of each of its images and scripts, would break a page that the rules let through.
 */
function isOwnPage(referrer: string, url: URL): boolean {
  return ESCAPED_ADDRESS.test(referrer) && referrer.split("/", 3)[2] === url.host;
}

/** The values of the request line and the headers. */
export function headValues(headers: Headers, url: URL): Value[] {
  const values: Value[] = [{ part: "path", text: url.pathname }];
  const query = url.search;
  if (query) addPairs(values, "query", query.slice(1).split("&"));
  const cookies = headers.get("cookie");
  if (cookies) addPairs(values, "cookie", cookies.split(";"));
  for (const name of SCORED_HEADERS) {
    const text = headers.get(name);
    if (!text || (name === "referer" && isOwnPage(text, url))) continue;
    values.push({ part: "header", name, text });
  }
  return values;
}

/** Adds the value of each `name=value`, or the whole pair when the name itself is unusual. */
export function addPairs(values: Value[], part: string, pairs: readonly string[]): Value[] {
  for (const pair of pairs) {
    const equals = pair.indexOf("=");
    const name = pair.slice(0, Math.max(equals, 0)).trim();
    const value = isPlainName(name)
      ? { part, name, text: pair.slice(equals + 1) }
      : { part, label: name, text: pair };
    if (value.text) values.push(value);
  }
  return values;
}
