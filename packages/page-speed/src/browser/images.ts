// Keeps the images that were given a `srcset` true to the page, whatever its scripts and CSS do.

const SELECTOR = "img[data-natural]";
/** Rounding to whole pixels changes a small copy's shape a little. */
const SHAPE_TOLERANCE = 0.05;
const ENLARGEMENT_TOLERANCE = 1.2;

function review(image: HTMLImageElement): void {
  const [width = 0, height = 0] = `${image.dataset.natural}`.split("x").map(Number);
  const { naturalWidth, naturalHeight, style } = image;
  const { pathname, search } = new URL(image.src, location.href);
  // A gallery has set `src`, which `srcset` would overrule; or the file has been replaced.
  const isReplaced = !image.srcset.includes(`${pathname}${search} `);
  const shapeError = Math.abs((naturalWidth * height) / width - naturalHeight);
  if (isReplaced || shapeError > 2 + SHAPE_TOLERANCE * naturalHeight) {
    delete image.dataset.natural;
    if (!image.srcset.includes("/_edge/image/")) return;
    image.removeAttribute("srcset");
    image.removeAttribute("sizes");
    return;
  }

  if (!style.getPropertyValue("--natural-w")) {
    style.setProperty("--natural-w", `${width}`);
    style.setProperty("--natural-h", `${height}`);
  }
  // CSS shows it larger than `sizes` guessed, so it would be blurred.
  const covered = getComputedStyle(image).objectFit === "cover" ? image.clientHeight : 0;
  const shown = Math.min(width, Math.max(image.clientWidth, (covered * width) / height));
  if (naturalWidth > 0 && shown > naturalWidth * ENLARGEMENT_TOLERANCE) {
    const sizes = `${Math.ceil(shown)}px`;
    if (image.sizes !== sizes) image.sizes = sizes;
  }
}

function reviewTarget({ target }: Event | MutationRecord): void {
  if (target instanceof HTMLImageElement && target.matches(SELECTOR)) review(target);
}

document.currentScript?.remove();
document.addEventListener("load", reviewTarget, true);
new MutationObserver((records) => records.forEach(reviewTarget)).observe(document, {
  subtree: true,
  attributeFilter: ["src", "srcset", "style"],
});
document.querySelectorAll<HTMLImageElement>(SELECTOR).forEach(review);
