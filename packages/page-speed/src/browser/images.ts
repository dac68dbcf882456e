// Keeps the images that were given a `srcset` true to the page, whatever its scripts and CSS do.

const SELECTOR = "img[data-natural]";
/** Rounding to whole pixels changes a small copy's shape a little. */
const SHAPE_TOLERANCE = 0.05;
const ENLARGEMENT_TOLERANCE = 1.2;

/** The `srcset` that the gateway wrote, for the images whose copy is now chosen here. */
const offered = new WeakMap<HTMLImageElement, string>();

function review(image: HTMLImageElement): void {
  const [width = 0, height = 0] = `${image.dataset.natural}`.split("x").map(Number);
  const { naturalWidth, naturalHeight, style } = image;
  const { pathname, search } = new URL(image.src, location.href);
  // A gallery has set `src`, which `srcset` would overrule; or the file has been replaced.
  const isReplaced = !image.srcset.includes(`${pathname}${search} `);
  const shapeError = Math.abs((naturalWidth * height) / width - naturalHeight);
  // The resizer has failed and sent the original, which the chosen density would blow up.
  const isOversized = offered.has(image) && naturalWidth > width * ENLARGEMENT_TOLERANCE;
  if (isReplaced || isOversized || shapeError > 2 + SHAPE_TOLERANCE * naturalHeight) {
    restore(image);
    return;
  }
  if (!style.getPropertyValue("--natural-w")) {
    style.setProperty("--natural-w", `${width}`);
    style.setProperty("--natural-h", `${height}`);
  }
  if (!image.complete || naturalWidth === 0) return;

  const covered = getComputedStyle(image).objectFit === "cover" ? image.clientHeight : 0;
  const shown = Math.min(width, Math.max(image.clientWidth, (covered * width) / height));
  const isFlexItem = getComputedStyle(image.parentElement ?? image).display.includes("flex");
  if (isFlexItem || offered.has(image)) chooseCopy(image, width, shown);
  else if (shown > naturalWidth * ENLARGEMENT_TOLERANCE) {
    // CSS shows it larger than `sizes` guessed, so it is blurred.
    image.sizes = `${Math.ceil(shown)}px`;
  }
}

function restore(image: HTMLImageElement): void {
  delete image.dataset.natural;
  if (!image.srcset.includes("/_edge/image/")) return;
  image.removeAttribute("srcset");
  image.removeAttribute("sizes");
}

/**
 * Size containment takes away a flex item's automatic minimum size. So such an image gets one copy,
 * with the density that gives it the original's natural size, and needs no containment.
 */
function chooseCopy(image: HTMLImageElement, naturalWidth: number, shown: number): void {
  const srcset = offered.get(image) ?? image.srcset;
  offered.set(image, srcset);
  const copies = srcset.split(", ").map((candidate) => {
    const [url = "", descriptor = ""] = candidate.split(" ");
    return { url, width: Number.parseInt(descriptor, 10) };
  });
  const held = copies.findIndex(({ url }) => image.currentSrc.endsWith(url));
  const needed = (shown * devicePixelRatio) / ENLARGEMENT_TOLERANCE;
  const copy = copies.find(({ width }, index) => index >= held && width >= needed) ?? copies.pop();
  const chosen = copy && `${copy.url} ${copy.width / naturalWidth}x`;
  if (!chosen || image.srcset === chosen) return;
  image.removeAttribute("sizes");
  image.srcset = chosen;
  image.toggleAttribute("data-chosen", true);
}

function reviewTarget({ target }: Event | MutationRecord): void {
  if (target instanceof HTMLImageElement && target.matches(SELECTOR)) review(target);
}

const reviewAll = () => document.querySelectorAll<HTMLImageElement>(SELECTOR).forEach(review);

document.currentScript?.remove();
document.addEventListener("load", reviewTarget, true);
addEventListener("resize", reviewAll);
new MutationObserver((records) => records.forEach(reviewTarget)).observe(document, {
  subtree: true,
  attributeFilter: ["src", "srcset", "style"],
});
reviewAll();
