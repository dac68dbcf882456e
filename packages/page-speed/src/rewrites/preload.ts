import { attribute, type Page, type Rewrite } from "../page.ts";

const MAX_LINK_LENGTH = 4096;
const BACKGROUND = /background[\w-]*\s*:[^;]{0,200}?url\(\s*["']?([^"')]+)/i;
/** What cannot stand in a header's quoted string. */
const UNQUOTABLE = /[^ -~]|["\\]/;

/**
 * Puts first the image that visitors' reports call `reported`: a path or a URL, with no query. They
 * only choose among the page's own elements, and what is preloaded is taken from that element.
 * `mark` goes before any rewrite that gives the image a `srcset`, and `link` after it.
 */
export function largestImage(reported: string): { mark: Rewrite; link: Rewrite } {
  let found: URL | undefined;

  function find(page: Page, reference: string | undefined): boolean {
    const url = found ? undefined : page.resolve(reference);
    if (!url || !/^https?:$/.test(url.protocol)) return false;
    const origin = url.origin === page.url.origin ? "" : url.origin;
    if (origin + url.pathname === reported) found = url;
    return found !== undefined;
  }

  function mark(page: Page): void {
    function prioritise(image: Element): void {
      if (!find(page, attribute(image, "src"))) return;
      page.set(image, { fetchpriority: "high" });
      image.removeAttribute("loading");
      // `auto` is valid only on a lazy image.
      const sizes = attribute(image, "sizes");
      if (sizes) page.set(image, { sizes: sizes.replace(/^\s*auto\s*,\s*/i, "") });
    }
    page.on("img", prioritise, "template img");
  }

  function link(page: Page): void {
    const offer = (image?: Element) => {
      if (found) page.preload ??= linkTo(page, found, image);
    };
    page.on("picture img", () => {
      // Which of its sources a browser takes is not ours to know.
      if (found) page.preload ??= "";
    });
    page.on("img", offer);
    page.on("video[poster]", (video) => {
      if (find(page, attribute(video, "poster"))) offer();
    });
    page.on('[style*="url("]', (element) => {
      if (find(page, BACKGROUND.exec(attribute(element, "style") ?? "")?.[1])) offer();
    });
  }

  return { mark, link };
}

/** With all that makes the element's request what it is, or the browser would fetch it twice. */
function linkTo(page: Page, url: URL, image: Element | undefined): string {
  const read = (name: string) => image && attribute(image, name)?.replace(/\s+/g, " ");
  const parameters = Object.entries({
    imagesrcset: read("srcset"),
    imagesizes: read("sizes"),
    crossorigin: read("crossorigin"),
    referrerpolicy: read("referrerpolicy"),
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const isOwn = url.origin === page.url.origin;
  const isUnsafe =
    parameters.some(([, value]) => UNQUOTABLE.test(value)) ||
    (page.hasBase && image?.hasAttribute("srcset")) ||
    (page.hasMetaPolicy && !isOwn);

  const target = isOwn && !url.pathname.startsWith("//") ? url.pathname + url.search : url.href;
  const rest = parameters.map(([name, value]) => `; ${name}="${value}"`).join("");
  const link = `<${target}>; rel=preload; as=image; fetchpriority=high${rest}`;
  return isUnsafe || link.length > MAX_LINK_LENGTH ? "" : link;
}
