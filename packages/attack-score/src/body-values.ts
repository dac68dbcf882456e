import { bodyText, firstBytes } from "./body-text.ts";
import { jsonValues } from "./json-values.ts";
import { multipartValues } from "./multipart-values.ts";
import { addPairs, type Value } from "./values.ts";

/** Gives `undefined` for a body that is to be scored whole. */
type Parser = (body: string, contentType: string) => Value[] | undefined;

const parseJson: Parser = (body) => (/^\s*[[{"]/.test(body) ? jsonValues(body) : undefined);

const PARSERS: readonly (readonly [RegExp, Parser])[] = [
  [/^application\/x-www-form-urlencoded/i, (body) => addPairs([], "form", body.split("&"))],
  [/^multipart\//i, multipartValues],
  [/^[^;]*json/i, parseJson],
  [/^(?:$|text\/|application\/[^;]*(?:\bxml|graphql))/i, () => undefined],
];

/** Blanks and brackets up to a first string. A bracket alone opens too many binary files. */
const MAY_OPEN_JSON = /^\s*(?:$|[[{][\s[{]*(?:"|$))/;

/** What decoding leaves in place of bytes that are not UTF-8. */
const UNDECODABLE = "\ufffd";
const READABLE_RUN = /[\t-\r -~]{12,}/g;

/** The text values of a request's body. `truncated` if some of it could hold text and went unread. */
export async function bodyValues(
  request: Request,
): Promise<{ values: Value[]; truncated: boolean }> {
  const contentType = request.headers.get("content-type") ?? "";
  // Many servers decode a body as JSON without a look at its type.
  const parse =
    PARSERS.find(([type]) => type.test(contentType))?.[1] ??
    (MAY_OPEN_JSON.test(await firstBytes(request)) ? parseJson : undefined);
  if (!parse) return { values: [], truncated: false };

  const { text, truncated } = await bodyText(request);
  const values = parse(text, contentType) ?? [{ part: "body", text }];
  // A file, whatever the type says.
  const isBinary = text.includes(UNDECODABLE) && text.includes("\0");
  return { values: isBinary ? values.flatMap(readableRuns) : values, truncated };
}

/** Enough random bytes spell any short attack by chance; only the text among them is evidence. */
function readableRuns(value: Value): Value[] {
  if (!value.text.includes(UNDECODABLE)) return [value];
  // Without its NULs, UTF-16 is readable too.
  const runs = value.text.replaceAll("\0", "").match(READABLE_RUN) ?? [];
  return runs.map((text) => ({ ...value, text }));
}
