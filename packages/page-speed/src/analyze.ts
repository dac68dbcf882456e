import type { Analysis, Resource, Saving, Transfer } from "@selvedge/contract/page-speed";
import { splitImageUrl } from "@selvedge/image-url";
import { ignore } from "@selvedge/platform/streams";
import pLimit from "p-limit";
import { type Reference, referencesIn } from "./resources.ts";

const MAX_RESOURCES = 60;
const MAX_BYTES = 50e6;
const MAX_REDIRECTS = 5;
const TIME_LIMIT_MS = 60_000;
const CONCURRENCY = 4;

export type Settings = Record<string, string>;

/** The site, as an anonymous visitor gets it. Bodies stay in their `Content-Encoding`. */
export interface Site {
  fromOrigin(request: Request): Promise<Response>;
  /** With these settings in place of the zone's and the rules'. */
  throughEdge(request: Request, settings: Settings): Promise<Response>;
  decoded(body: ReadableStream, headers: Headers): ReadableStream | null;
}

/** The settings that are tried, with the values that switch each on. */
const TRIALS: Record<Saving["setting"], Settings> = {
  responsive_images: { responsive_images: "on" },
  polish: { polish: "lossy", webp: "on" },
  rocket_loader: { rocket_loader: "on" },
  preload_lcp: { preload_lcp: "on" },
};

const ACCEPT: Partial<Record<Resource["type"], string>> = {
  document: "text/html,*/*;q=0.8",
  image: "image/avif,image/webp,image/*,*/*;q=0.8",
};
const PHONE_HEADERS = {
  "accept-encoding": "gzip, br",
  "user-agent": "Mozilla/5.0 (Linux; Android 14) Chrome/140.0.0.0 Mobile Safari/537.36 Selvedge",
};

/** A page that cannot be analysed. The message is for the person who asked. */
export class AnalysisError extends Error {}

/**
 * Loads a page and its files from the origin, through the edge, and with each setting off and on.
 * Nothing on another origin than the page's is fetched.
 */
export async function analyzePage(url: URL, site: Site): Promise<Analysis> {
  const loader = new Loader(url, site);
  const origin = await loader.load("origin");
  const edge = await loader.load({});
  const savings: Saving[] = [];
  for (const [setting, on] of Object.entries(TRIALS) as [Saving["setting"], Settings][]) {
    const before = await loader.load({ [setting]: "off" });
    savings.push({ setting, ...savingOf(before, await loader.load(on)) });
  }

  const listed = new Map([...origin.files, ...edge.files]);
  const resources = [...listed].map(([name, { type }]): Resource => {
    const [direct, served] = [origin, edge].map(({ files }) => files.get(name)?.transfer ?? null);
    const blocks = (load: Load) => load.files.get(name)?.isBlocking ?? false;
    const blocking = { origin: blocks(origin), edge: blocks(edge) };
    return { url: name, type, blocking, origin: direct ?? null, edge: served ?? null };
  });
  return { url: origin.url.href, complete: loader.isComplete, resources, savings };
}

interface Load {
  url: URL;
  /** By the URL in the markup. A file that was not fetched has no transfer. */
  files: Map<string, Reference & { transfer: Transfer | undefined }>;
  preload: string | null;
}

function savingOf(before: Load, after: Load): Omit<Saving, "setting"> {
  const saving = { bytes: 0, blocking_requests: 0, blocking_bytes: 0 };
  for (const name of new Set([...before.files.keys(), ...after.files.keys()])) {
    const [was, is] = [before.files.get(name), after.files.get(name)];
    // A file that the time limit cut from one load says nothing.
    const isKnown = [was, is].every((file) => !file || file.transfer);
    if (isKnown) saving.bytes += (was?.transfer?.bytes ?? 0) - (is?.transfer?.bytes ?? 0);
    if (was?.isBlocking && !is?.isBlocking) {
      saving.blocking_requests++;
      saving.blocking_bytes += was.transfer?.bytes ?? 0;
    }
  }
  return { ...saving, preload: after.preload === before.preload ? null : after.preload };
}

type Way = "origin" | Settings;

/** Loads one page in several ways, and fetches each of its files only once for each way it differs. */
class Loader {
  isComplete = true;
  readonly #url: URL;
  readonly #site: Site;
  readonly #transfers = new Map<string, Promise<Transfer | undefined>>();
  readonly #limit = pLimit(CONCURRENCY);
  readonly #deadline = Date.now() + TIME_LIMIT_MS;

  constructor(url: URL, site: Site) {
    this.#url = url;
    this.#site = site;
  }

  async load(way: Way): Promise<Load> {
    const started = Date.now();
    const { url, response } = await this.#fetch(this.#url, "document", way);
    const { status, headers, body } = response;
    if (status !== 200 || !body || !/^text\/html/i.test(headers.get("content-type") ?? "")) {
      body?.cancel().catch(ignore);
      const what = headers.get("location") ?? headers.get("content-type") ?? "no type";
      throw new AnalysisError(`${url} is not a page: it answers ${status} (${what})`);
    }
    const counter = new ByteCounter();
    const html = new Response(this.#site.decoded(body.pipeThrough(counter.stream), headers));
    const references = await referencesIn(url, html);
    const transfer = transferOf(url, response, counter.bytes, started);

    const files: Load["files"] = new Map();
    files.set(url.href, { type: "document", name: url, url, isBlocking: true, transfer });
    if (references.length > MAX_RESOURCES) this.isComplete = false;
    const listed = references.slice(0, MAX_RESOURCES).filter(({ name }) => !files.has(name.href));
    const transfers = await Promise.all(listed.map((each) => this.#measure(each, way)));
    for (const [index, each] of listed.entries()) {
      files.set(each.name.href, { ...each, transfer: transfers[index] });
    }
    const preload = /<([^>]*)>; rel=preload; as=image/.exec(headers.get("link") ?? "")?.[1];
    return { url, files, preload: preload ?? null };
  }

  #measure({ url: asked, type }: Reference, way: Way): Promise<Transfer | undefined> | undefined {
    const url = way === "origin" ? atOrigin(asked) : asked;
    if (url?.origin !== this.#url.origin) return undefined;
    // Of the settings that are tried, only Polish changes a file.
    const differs = way === "origin" || (type === "image" && "polish" in way);
    const key = JSON.stringify([url, differs ? way : {}]);
    const transfer =
      this.#transfers.get(key) ?? this.#limit(() => this.#download(url, type, differs ? way : {}));
    this.#transfers.set(key, transfer);
    return transfer;
  }

  async #download(asked: URL, type: Resource["type"], way: Way): Promise<Transfer | undefined> {
    const started = Date.now();
    try {
      if (started > this.#deadline) throw new AnalysisError("The time is up");
      const { url, response } = await this.#fetch(asked, type, way);
      const counter = new ByteCounter();
      const signal = AbortSignal.timeout(Math.max(1, this.#deadline - Date.now()));
      await response.body?.pipeThrough(counter.stream).pipeTo(new WritableStream(), { signal });
      return transferOf(url, response, counter.bytes, started);
    } catch {
      this.isComplete = false;
      return undefined;
    }
  }

  /** Follows redirects within the page's origin. */
  async #fetch(url: URL, type: Resource["type"], way: Way) {
    const headers = new Headers({ ...PHONE_HEADERS, accept: ACCEPT[type] ?? "*/*" });
    if (type !== "document") headers.set("referer", this.#url.href);
    for (let redirects = 0; ; redirects++) {
      const request = new Request(url, { headers });
      const response = await (way === "origin"
        ? this.#site.fromOrigin(request)
        : this.#site.throughEdge(request, way));
      const location = response.status >= 300 && response.headers.get("location");
      const next = location ? URL.parse(location, url.href) : null;
      if (next?.origin !== url.origin || redirects === MAX_REDIRECTS) return { url, response };
      response.body?.cancel().catch(ignore);
      url = next;
    }
  }
}

/** The origin has a resized image's source, and none of Selvedge's own files. */
function atOrigin(url: URL): URL | undefined {
  try {
    return splitImageUrl(url)?.source ?? (url.pathname.startsWith("/_edge/") ? undefined : url);
  } catch {
    return undefined;
  }
}

class ByteCounter {
  bytes = 0;
  readonly stream = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, controller) => {
      this.bytes += chunk.length;
      if (this.bytes > MAX_BYTES) throw new AnalysisError(`A file has over ${MAX_BYTES} bytes`);
      controller.enqueue(chunk);
    },
  });
}

function transferOf(url: URL, { status, headers }: Response, bytes: number, started: number) {
  return {
    url: url.href,
    status,
    bytes,
    content_type: headers.get("content-type"),
    compression: headers.get("content-encoding"),
    cache_status: headers.get("cf-cache-status"),
    ms: Date.now() - started,
  };
}
