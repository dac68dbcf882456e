import { isGuest } from "@selvedge/http-cache";
import { parseIp } from "../match/ip.ts";
import { byteLength, lowerAscii, upperAscii } from "../match/text.ts";
import { HIDDEN, type Spell, type Type, type Value } from "../types.ts";
import { EUROPEAN_UNION } from "./european-union.ts";
import { type Evaluate, type Facts, type RequestFacts, readOnce } from "./facts.ts";
import {
  acceptedLanguages,
  cookiePairs,
  extensionOf,
  multiMap,
  normalizeEscapes,
  normalizePath,
  queryPairs,
  spellAsUrl,
} from "./parts.ts";

export interface Field {
  readonly type: Type;
  readonly read: Evaluate;
  /** For its text, or the keys of a map. */
  readonly spell?: Spell;
  /** Its text, less what the visitor was free to choose. Without it, that is everything. */
  readonly mask?: Evaluate;
  /** For a map of headers: finds one name's values without building the map. */
  readonly readHeader?: (facts: Facts, name: string) => Value;
}

type Fields = Record<string, Field>;

/** The score of a request that was not scored. */
const UNSCORED = 100;

function field(type: Type, read: (request: RequestFacts) => Value, spell?: Spell): Field {
  return { type, read: (facts) => read(facts.request), spell };
}

/** A field whose value the visitor cannot choose, or only from the site's own hosts. */
const vouched = (field: Field): Field => ({ ...field, mask: field.read });

const headerOf = (request: RequestFacts, name: string) => request.headers.get(name) ?? "";
const header = (name: string) => field("String", (request) => headerOf(request, name));
const mimeOf = (request: RequestFacts) =>
  headerOf(request, "content-type").split(";", 1).join().trim().toLowerCase();

/** A map, with the arrays of its names and of its values. */
function pairFields(
  name: string,
  pairsOf: (facts: Facts) => (readonly [string, string])[],
  { readHeader, spell }: Pick<Field, "readHeader" | "spell"> = {},
): Fields {
  const column = (index: 0 | 1): Field => ({
    type: "Array<String>",
    read: (facts) => pairsOf(facts).map((pair) => pair[index]),
  });
  return {
    [name]: {
      type: "Map<Array<String>>",
      read: (facts) => multiMap(pairsOf(facts)),
      readHeader,
      spell,
    },
    [`${name}.names`]: { ...column(0), spell },
    [`${name}.values`]: column(1),
  };
}

function headerFields(name: string, headersOf: (facts: Facts) => Headers | undefined): Fields {
  return pairFields(name, (facts) => [...(headersOf(facts) ?? [])], {
    spell: lowerAscii,
    readHeader(facts, key) {
      const value = headersOf(facts)?.get(key) ?? null;
      return value === null ? undefined : [value];
    },
  });
}

interface UrlParts {
  origin(request: RequestFacts): string;
  path(request: RequestFacts): string;
  search(request: RequestFacts): string;
}

function uriFields(prefix: string, { origin, path, search }: UrlParts, spell?: Spell): Fields {
  const uri = (request: RequestFacts) => path(request) + search(request);
  return {
    [`${prefix}.full_uri`]: {
      ...field("String", (request) => origin(request) + uri(request), spell),
      mask: ({ request }) => origin(request) + HIDDEN.repeat(uri(request).length),
    },
    [`${prefix}.uri`]: field("String", uri, spell),
    [`${prefix}.uri.path`]: field("String", path, spell),
    [`${prefix}.uri.query`]: field("String", (request) => search(request).slice(1), spell),
    ...pairFields(`${prefix}.uri.args`, ({ request }) => queryPairs(search(request).slice(1))),
  };
}

const NORMALIZED: UrlParts = {
  origin: ({ url }) => url.origin.replace(/\.(?=(?::\d+)?$)/, ""),
  path: ({ url }) => normalizePath(url.pathname),
  search: ({ url }) => normalizeEscapes(url.search),
};

const RAW: UrlParts = {
  origin: ({ url }) => url.origin,
  path: ({ url, rawUrl = url }) => rawUrl.pathname,
  search: ({ url, rawUrl = url }) => rawUrl.search,
};

const country = vouched(field("String", (request) => request.country, upperAscii));
const continent = vouched(field("String", (request) => request.continent, upperAscii));
const isInEuropeanUnion = field("Boolean", ({ country = "" }) => EUROPEAN_UNION.has(country));
const asn = field("Integer", (request) => request.asn);

export const FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries<Field>({
    "http.host": vouched(field("String", ({ url }) => url.hostname.replace(/\.$/, ""), lowerAscii)),
    "http.request.method": field("String", (request) => request.method, upperAscii),
    "http.request.version": field("String", (request) => request.httpVersion),
    "http.request.timestamp.sec": field("Integer", ({ time }) => Math.floor(time / 1000)),
    "http.request.timestamp.msec": field("Integer", ({ time }) => time % 1000),
    "cf.edge.server_port": vouched(
      field("Integer", ({ url }) => Number(url.port || (url.protocol === "https:" ? 443 : 80))),
    ),
    ssl: field("Boolean", ({ url }) => url.protocol === "https:"),
    "cf.ray_id": field("String", (request) => request.rayId),
    "cf.random_seed": field("String", () => crypto.randomUUID()),

    ...uriFields("http.request", NORMALIZED, spellAsUrl),
    ...uriFields("raw.http.request", RAW),
    "http.request.uri.path.extension": field(
      "String",
      ({ url }) => extensionOf(normalizePath(url.pathname)).toLowerCase(),
      lowerAscii,
    ),
    "raw.http.request.uri.path.extension": field("String", (request) =>
      extensionOf(RAW.path(request)),
    ),

    "http.cookie": header("cookie"),
    "http.referer": header("referer"),
    "http.user_agent": header("user-agent"),
    "http.x_forwarded_for": header("x-forwarded-for"),
    ...headerFields("http.request.headers", (facts) => facts.request.headers),
    // A request with too many headers is refused by the runtime, never cut short.
    "http.request.headers.truncated": field("Boolean", () => false),
    "http.request.cookies": field("Map<Array<String>>", (request) =>
      multiMap(cookiePairs(headerOf(request, "cookie"))),
    ),
    "http.request.accepted_languages": field("Array<String>", (request) =>
      acceptedLanguages(headerOf(request, "accept-language")),
    ),

    "selvedge.guest": field("Boolean", (request) =>
      isGuest(request.headers, request.impersonalHeaders),
    ),

    "http.request.body.raw": field("String", ({ body }) => body?.text ?? ""),
    "http.request.body.truncated": field("Boolean", ({ body }) => body?.truncated ?? false),
    "http.request.body.mime": field("String", mimeOf),
    "http.request.body.size": field("Integer", (request) =>
      Number(request.headers.get("content-length") ?? byteLength(request.body?.text ?? "")),
    ),
    ...pairFields("http.request.body.form", ({ request }) =>
      mimeOf(request) === "application/x-www-form-urlencoded"
        ? queryPairs(normalizeEscapes(request.body?.text ?? ""))
        : [],
    ),

    "ip.src": field("IP", (request) => parseIp(request.ip)),
    "ip.src.country": country,
    "ip.src.continent": continent,
    "ip.src.region": field("String", (request) => request.region),
    "ip.src.city": field("String", (request) => request.city),
    "ip.src.is_in_european_union": isInEuropeanUnion,
    "ip.src.asnum": asn,
    "ip.geoip.country": country,
    "ip.geoip.continent": continent,
    "ip.geoip.is_in_european_union": isInEuropeanUnion,
    "ip.geoip.asnum": asn,

    "cf.waf.score": field("Integer", ({ scores }) => scores?.score ?? UNSCORED),
    "cf.waf.score.sqli": field("Integer", ({ scores }) => scores?.sqli ?? UNSCORED),
    "cf.waf.score.xss": field("Integer", ({ scores }) => scores?.xss ?? UNSCORED),
    "cf.waf.score.rce": field("Integer", ({ scores }) => scores?.rce ?? UNSCORED),
    "cf.waf.score.class": field("String", ({ scores }) => scores?.class),

    "http.response.code": { type: "Integer", read: (facts) => facts.response?.status },
    ...headerFields("http.response.headers", (facts) => facts.response?.headers),
  }).map(([name, field]) => [name, { ...field, read: readOnce(field.read) }]),
);
