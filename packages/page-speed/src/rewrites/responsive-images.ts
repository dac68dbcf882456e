import { IMAGE_PREFIXES, isImagePath, type Size } from "@selvedge/image-url";
import { images } from "#scripts";
import { AS_HTML, attribute, type Page, type Rewrite } from "../page.ts";

/** An image's size as it is shown; null to leave it alone; undefined if that is not known yet. */
export type MeasureImage = (url: URL) => Promise<Size | null | undefined>;

const WIDTHS = [160, 320, 480, 640, 768, 1024, 1280, 1600, 1920, 2560];
const MAX_WIDTH = 3840;
/** Markup does not say where the fold is. This many images are taken to be above it. */
const EAGER_IMAGES = 3;
const MAX_IMAGES = 200;
/** For this long, a kept page may describe an image that has been replaced. */
const SIZES_SECONDS = 300;
const RESIZABLE = /\.(jpe?g|png|webp)$/i;

const LEFT_ALONE = [
  ...["picture img", "template img"],
  // The author's choice, a lazy-loading script's, or one whose pixels a script or a map addresses.
  ...["srcset", "sizes", "data-src", "data-srcset", "usemap", "ismap"].map(
    (name) => `img[${name}]`,
  ),
  'img[data-cfasync="false" i]',
].join();

/**
 * A `srcset` makes an image's natural size whatever `sizes` says, and so moves the layout. This
 * keeps the original's. As the first layer, it yields to every rule of the page's own.
 */
const NATURAL_SIZE =
  "@layer{@supports(contain-intrinsic-size:1px){img[data-natural]:not([data-chosen]){contain:size;" +
  "contain-intrinsic-size:calc(var(--natural-w)*1px) calc(var(--natural-h)*1px);" +
  "aspect-ratio:auto var(--natural-w)/var(--natural-h);flex-shrink:0}}}";

/** Gives the site's own images a `srcset` through the resizer, and makes the later ones lazy. */
export function responsiveImages(measure: MeasureImage): Rewrite {
  return (page) => {
    let hasStyle: boolean | undefined;
    let [asked, rewritten] = [0, 0];

    page.on("link, style, script, template, body, img", (first) => {
      if (hasStyle !== undefined) return;
      hasStyle = mayRewrite(page);
      const nonce = page.policy.nonce("style");
      const style = `<style${nonce ? ` nonce="${nonce}"` : ""}>${NATURAL_SIZE}</style>`;
      if (hasStyle) first.before(style, AS_HTML);
    });

    async function rewrite(image: Element): Promise<void> {
      const url = page.resolve(attribute(image, "src"));
      if (!url || !isResizable(url, page) || !hasStyle || !mayRewrite(page)) return;
      if (++asked > MAX_IMAGES) return;
      const size = await measure(url);
      page.lifetime = size === undefined ? 0 : (page.lifetime ?? SIZES_SECONDS);
      if (!size) return;

      const isUrgent = attribute(image, "fetchpriority") === "high";
      if (++rewritten > EAGER_IMAGES && !isUrgent && !image.hasAttribute("loading")) {
        page.set(image, { loading: "lazy" });
      }
      const { width, height } = size;
      page.set(image, {
        srcset: srcsetOf(page, url, width),
        sizes: sizesOf(image, size),
        "data-natural": `${width}x${height}`,
        style: `--natural-w:${width};--natural-h:${height};${attribute(image, "style") ?? ""}`,
      });
    }

    page.on("img", rewrite, LEFT_ALONE);
    page.rewriter.onDocument({
      end(end) {
        if (rewritten === 0) return;
        end.append(page.script("async", `${images.path}?v=${images.version}`), AS_HTML);
      },
    });
  };
}

function mayRewrite({ isDocument, policy }: Page): boolean {
  return (
    isDocument &&
    policy.allowsInline("style") &&
    policy.allowsInline("styleAttribute") &&
    policy.allowsOwn("image") &&
    policy.allowsOwn("script")
  );
}

function isResizable({ origin, pathname, search }: URL, page: Page): boolean {
  return (
    origin === page.url.origin &&
    RESIZABLE.test(pathname) &&
    !isImagePath(pathname) &&
    // A `srcset` would cut the URL at this comma, and the resizer would read that path as a host.
    !search.endsWith(",") &&
    !/^\/(\/|https?:)/i.test(pathname)
  );
}

function srcsetOf(page: Page, { pathname, search }: URL, naturalWidth: number): string {
  const largest = Math.min(naturalWidth, MAX_WIDTH);
  return [...WIDTHS.filter((width) => width < largest), largest]
    .map((width) => {
      const options = `width=${width},format=auto,onerror=redirect`;
      return `${page.ownUrl(IMAGE_PREFIXES[1] + options + pathname + search)} ${width}w`;
    })
    .join(", ");
}

/** A guess from the markup. For a lazy image, browsers that know `auto` use its real width. */
function sizesOf(image: Element, natural: Size): string {
  const [width, height] = ["width", "height"].map((name) =>
    Number(/^\s*(\d+)(px)?\s*$/.exec(attribute(image, name) ?? "")?.[1]),
  );
  const shown =
    width || Math.ceil((Number(height) * natural.width) / natural.height) || natural.width;
  const auto = attribute(image, "loading")?.toLowerCase() === "lazy" ? "auto, " : "";
  return `${auto}(max-width: ${shown}px) 100vw, ${shown}px`;
}
