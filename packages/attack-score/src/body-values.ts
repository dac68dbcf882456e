import { bodyStart, encodingOf, firstBytes } from "./body-text.ts";
import { formStart } from "./form-start.ts";
import { jsonValues } from "./json-values.ts";
import { multipartValues } from "./multipart-values.ts";
import { addPairs, type BodyValues, MAX_BODY_BYTES, type Value } from "./values.ts";

type Parser = (body: string) => Value[];

const whole: Parser = (text) => [{ part: "body", text }];
const parseJson: Parser = (body) => (/^\s*[[{"]/.test(body) ? jsonValues(body) : whole(body));

const MULTIPART = /^multipart\//i;
const PARSERS: readonly (readonly [RegExp, Parser])[] = [
  [/^application\/x-www-form-urlencoded/i, (body) => addPairs([], "form", body.split("&"))],
  [/^[^;]*json/i, parseJson],
  [/^(?:$|text\/|application\/[^;]*(?:\bxml|graphql))/i, whole],
];

/** Blanks and brackets up to a first string. A bracket alone opens too many binary files. */
const MAY_OPEN_JSON = /^\s*(?:$|[[{][\s[{]*(?:"|$))/;

/** What decoding leaves in place of bytes that are not UTF-8. */
const UNDECODABLE = "\ufffd";
const READABLE_RUN = /[\t-\r -~]{12,}/g;

const decoder = new TextDecoder();

/** The text values of a request's body. */
export async function bodyValues(request: Request): Promise<BodyValues> {
  const contentType = request.headers.get("content-type") ?? "";
  const read = MULTIPART.test(contentType) ? readForm : readText;
  const { values, truncated } = await read(request, contentType);
  // A file, whatever the type says.
  const isBinary = [UNDECODABLE, "\0"].every((sign) => values.some((it) => it.text.includes(sign)));
  return { values: isBinary ? values.flatMap(readableRuns) : values, truncated };
}

async function readText(request: Request, contentType: string): Promise<BodyValues> {
  // Many servers decode a body as JSON without a look at its type.
  const parse =
    PARSERS.find(([type]) => type.test(contentType))?.[1] ??
    (MAY_OPEN_JSON.test(await firstBytes(request)) ? parseJson : undefined);
  if (!parse) return { values: [], truncated: false };
  const { bytes, truncated } = await bodyStart(request);
  return { values: parse(decoder.decode(bytes)), truncated };
}

async function readForm(request: Request, contentType: string): Promise<BodyValues> {
  const start = encodingOf(request) === "identity" ? formStart : bodyStart;
  const { bytes, truncated } = await start(request);
  const form = multipartValues(bytes, contentType) ?? {
    values: whole(decoder.decode(bytes.subarray(0, MAX_BODY_BYTES))),
    truncated: bytes.length > MAX_BODY_BYTES,
  };
  return { values: form.values, truncated: truncated || form.truncated };
}

/** Enough random bytes spell any short attack by chance; only the text among them is evidence. */
function readableRuns(value: Value): Value[] {
  if (!value.text.includes(UNDECODABLE)) return [value];
  // Without its NULs, UTF-16 is readable too.
  const runs = value.text.replaceAll("\0", "").match(READABLE_RUN) ?? [];
  return runs.map((text) => ({ ...value, text }));
}
