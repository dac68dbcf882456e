import { decodeHTMLAttribute } from "entities/decode";
import { escapeAttribute } from "entities/escape";
import { Policy } from "./policy.ts";

export const POLICY_HEADERS = ["content-security-policy", "content-security-policy-report-only"];
export const AS_HTML = { html: true };

/** Registers its handlers with a page, before any of the page is read. */
export type Rewrite = (page: Page) => void;

/** HTMLRewriter gives and takes values as they are written, with their character references. */
export function attribute(element: Element, name: string): string | undefined {
  const written = element.getAttribute(name);
  return written === null ? undefined : decodeHTMLAttribute(written);
}

/**
 * One streaming pass over a page, with what its rewrites need to know of the markup so far.
 *
 * @example
 * const page = new Page(url, response.headers, [rocketLoader, beacon()]);
 * return page.rewriter.transform(response);
 */
export class Page {
  readonly rewriter = new HTMLRewriter();
  readonly url: URL;
  readonly policy: Policy;
  /** False for a fragment, which has no doctype, `html`, `head` or `body`. */
  isDocument = false;
  isChanged = false;
  /** Seconds for which the result may be kept, if it depends on more than the page. */
  lifetime: number | undefined;
  /** Whether a `meta` element governs requests, which one that a header starts would escape. */
  hasMetaPolicy = false;
  /** The `Link` header for the largest image, once that has been met. Empty if it can have none. */
  preload: string | undefined;
  #base: URL | undefined;

  constructor(url: URL, headers: Headers, rewrites: Rewrite[]) {
    this.url = url;
    this.policy = new Policy(url);
    for (const name of POLICY_HEADERS) this.policy.add(headers.get(name));
    const markDocument = () => {
      this.isDocument = true;
    };
    this.rewriter.onDocument({ doctype: markDocument });
    this.on("html, head, body", markDocument);
    this.on("base[href]", (base) => {
      this.#base ??= this.resolve(attribute(base, "href"));
    });
    this.on('meta[http-equiv="content-security-policy" i], meta[name="referrer" i]', (meta) => {
      this.hasMetaPolicy = true;
      if (meta.hasAttribute("http-equiv")) this.policy.add(attribute(meta, "content") ?? null);
    });
    for (const rewrite of rewrites) rewrite(this);
  }

  get hasBase(): boolean {
    return this.#base !== undefined;
  }

  /** Handles the elements that match `selector`, unless they also match `except`. */
  on(selector: string, handle: (element: Element) => void | Promise<void>, except?: string): void {
    let isExcepted = false;
    if (except) {
      this.on(except, () => {
        isExcepted = true;
      });
    }
    this.rewriter.on(selector, {
      element(element) {
        if (!isExcepted) return handle(element);
        isExcepted = false;
      },
    });
  }

  set(element: Element, attributes: Record<string, string>): void {
    this.isChanged = true;
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, escapeAttribute(value));
    }
  }

  resolve(reference: string | undefined): URL | undefined {
    return (reference?.trim() && URL.parse(reference, (this.#base ?? this.url).href)) || undefined;
  }

  /** How this page must write a path of its own site: a `base` would lead a bare one elsewhere. */
  ownUrl(path: string): string {
    return this.hasBase ? `//${this.url.host}${path}` : path;
  }

  /** The markup of one of our scripts, with the page's nonce. */
  script(timing: "async" | "defer", path: string, data: Record<string, string | undefined> = {}) {
    this.isChanged = true;
    const attributes = { src: this.ownUrl(path), ...data, nonce: this.policy.nonce("script") };
    const written = Object.entries(attributes).map(([name, value]) =>
      value === undefined ? "" : ` ${name}="${escapeAttribute(value)}"`,
    );
    return `<script ${timing}${written.join("")}></script>`;
  }
}
