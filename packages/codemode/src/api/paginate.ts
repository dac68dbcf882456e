import { asObject, inputNames, isObject, type JsonObject } from "@selvedge/openapi-index";
import type { ApiRequest, ApiResult } from "../sandbox/protocol.ts";
import { locate, parseRequest } from "./prepare.ts";
import type { LoadedSpec } from "./spec.ts";
import { fillPath } from "./url.ts";

// Names are compared without case, punctuation or a leading "$".
const ITEMS = /^(data|items|results|values?|records|entries|content|hits|list|rows)$/;
const NEXT_LINK = /^(next|nextlink|nexturl|nextpageur[il]|odatanextlink|nextpage)$/;
const NEXT_CURSOR = /^(next(page)?(cursor|token|marker)?|cursor|after|continue|continuationtoken)$/;
const CURSOR = /^(cursor|(next)?(page)?token|after|marker|continue|continuationtoken|startcursor)$/;
const LAST_ID = /^(startingafter|afterid|sinceid)$/;
const PAGE = /^(page|pagenumber|pagenum|pageno)$/;
const OFFSET = /^(offset|skip|start|startat|first)$/;

const isNamed = (name: string, kind: RegExp) =>
  kind.test(name.toLowerCase().replace(/[^a-z]/g, ""));

/**
 * The items of every page of a list, or the first `max`. It follows the API's own links and
 * cursors, or else counts on in a page or offset parameter that the document declares.
 */
export async function paginate(
  input: unknown,
  max: number,
  spec: LoadedSpec,
  send: (request: ApiRequest) => Promise<ApiResult>,
  notice: (text: string) => void,
): Promise<unknown[]> {
  const { params, ...first } = parseRequest(input);
  const path = fillPath(first.path, params);
  const { operation } = locate(first.method, path, spec);
  const declared = operation && inputNames(spec.archive, operation);
  let request: ApiRequest | undefined = { ...first, path };
  const pager = new Pager(request, declared ?? { query: [], body: [] });
  const all: unknown[] = [];
  let previous = "";
  while (request && all.length < max) {
    const reply = await send(request);
    const items = itemsOf(reply.result);
    // Some servers answer a page past the end with the last one.
    const json = JSON.stringify(items);
    if (json === previous && items.length > 0) break;
    previous = json;
    for (const item of items) all.push(item);
    request = pager.next(reply, items, all.length);
  }
  if (pager.isLost) {
    notice(
      `${path} gave ${all.length} items and no sign of a next page, so paginate took them for the whole list.`,
    );
  }
  return all.slice(0, max);
}

function itemsOf(result: unknown): unknown[] {
  if (Array.isArray(result)) return result;
  if (result === null) return [];
  const lists = Object.entries(asObject(result)).filter(([, value]) => Array.isArray(value));
  const found = lists.length === 1 ? lists[0] : lists.find(([name]) => isNamed(name, ITEMS));
  if (found) return found[1] as unknown[];
  const fields = Object.keys(asObject(result)).slice(0, 20).join(", ");
  throw new Error(`paginate cannot tell which of these is the list: ${fields}. Use request`);
}

/** The fields of a reply that may say what follows, nested ones included. */
function hintsOf(holder: unknown, depth = 3): [string, unknown][] {
  if (!isObject(holder) || depth === 0) return [];
  const own = Object.entries(holder);
  return [...own, ...own.flatMap(([, value]) => hintsOf(value, depth - 1))];
}

class Pager {
  /** The first reply had items, and neither it nor the document said how to go on. */
  isLost = false;
  readonly #first: ApiRequest;
  readonly #declared: Record<"query" | "body", string[]>;
  #pages = 0;
  /** Once a reply has named the next page, one that does not is the last. */
  #isLed = false;

  constructor(first: ApiRequest, declared: Record<"query" | "body", string[]>) {
    const { query } = first;
    const fields =
      typeof query === "string" ? Object.fromEntries(new URLSearchParams(query)) : query;
    this.#first = { ...first, query: fields };
    this.#declared = declared;
  }

  next(reply: ApiResult, items: unknown[], count: number): ApiRequest | undefined {
    this.#pages++;
    const hints = [
      ...hintsOf(reply.result_info),
      ...hintsOf(reply.result),
      ...hintsOf(reply.headers),
    ];
    const hint = (kind: RegExp) => hints.find(([name]) => isNamed(name, kind))?.[1];
    if (hint(/^(hasmore|hasnext(page)?|more)$/) === false) return undefined;
    const led = this.#followLink(reply, hints) ?? this.#followCursor(hint(NEXT_CURSOR));
    if (led || this.#isLed) {
      this.#isLed = true;
      return led;
    }
    if (items.length === 0 || hint(NEXT_LINK) === null) return undefined;
    const page = Number(hint(PAGE) ?? Number.NaN);
    if (page >= Number(hint(/^totalpages$/))) return undefined;
    const lastId = asObject(items.at(-1)).id;
    const counted =
      this.#with(OFFSET, (given) => Number(given ?? 0) + count) ??
      this.#with(PAGE, (given) => (page >= 0 ? page + 1 : Number(given ?? 1) + this.#pages)) ??
      (lastId === undefined ? undefined : this.#with(LAST_ID, () => lastId));
    this.isLost = !counted && !(page >= 0);
    if (counted || !(page >= 0)) return counted;
    return { ...this.#first, query: { ...asObject(this.#first.query), page: page + 1 } };
  }

  #followLink({ headers }: ApiResult, hints: [string, unknown][]): ApiRequest | undefined {
    const inHeader = /<([^>]*)>[^,<]*\brel="?next\b/.exec(headers.link ?? "")?.[1];
    const inBody = hints
      .filter(([name]) => isNamed(name, NEXT_LINK))
      .map(([, value]) => (isObject(value) ? (value.href ?? value.uri) : value))
      .find((value) => /^(https?:\/)?\/.*\?/.test(String(value)));
    const link = URL.parse(String(inHeader ?? inBody ?? "?"), "https://link.invalid");
    if (!link?.search) return undefined;
    // Only its query is taken: behind a proxy, an API's links often name another host.
    const [path = ""] = this.#first.path.split("?");
    return { ...this.#first, path: path + link.search, query: undefined };
  }

  #followCursor(cursor: unknown): ApiRequest | undefined {
    return typeof cursor === "string" && cursor ? this.#with(CURSOR, () => cursor) : undefined;
  }

  /** The first request, with another value for its parameter of this kind, if it has one. */
  #with(kind: RegExp, value: (given: unknown) => unknown): ApiRequest | undefined {
    for (const place of ["query", "body"] as const) {
      const given: JsonObject = asObject(this.#first[place]);
      const name = [...Object.keys(given), ...this.#declared[place]].find((one) =>
        isNamed(one, kind),
      );
      if (name) return { ...this.#first, [place]: { ...given, [name]: value(given[name]) } };
    }
    return undefined;
  }
}
