import type { Resource } from "@selvedge/contract/page-speed";
import { attribute, Page } from "./page.ts";
import { scriptKind } from "./script-kind.ts";

/** The phone whose choices the analysis makes, as Lighthouse has it. */
const PHONE = { width: 412, pixelRatio: 1.75 };

export interface Reference {
  type: Resource["type"];
  /** What the markup names, which a rewrite leaves as it is. */
  name: URL;
  /** What the phone fetches. */
  url: URL;
  isBlocking: boolean;
}

/** The files that a page's markup loads, each once. What its styles and scripts load is not seen. */
export async function referencesIn(url: URL, html: Response): Promise<Reference[]> {
  const found = new Map<string, Reference>();
  const page = new Page(url, new Headers(), []);

  function add(type: Reference["type"], written?: string, isBlocking = false, chosen = written) {
    const [name, url] = [page.resolve(written), page.resolve(chosen)];
    if (!name || !url || !/^https?:$/.test(url.protocol) || found.has(name.href)) return;
    found.set(name.href, { type, name, url, isBlocking });
  }

  const on = (selector: string, handle: (element: Element) => void) =>
    page.on(selector, handle, `template ${selector}`);
  on('link[rel~="stylesheet" i]', (link) => {
    const isForPrint = attribute(link, "media")?.trim().toLowerCase() === "print";
    add("style", attribute(link, "href"), !isForPrint && !link.hasAttribute("disabled"));
  });
  on('link[rel~="preload" i][as="font" i]', (link) => add("font", attribute(link, "href")));
  on("script[src]", (script) => {
    const kind = scriptKind(script);
    const waits = kind === "module" || script.hasAttribute("async") || script.hasAttribute("defer");
    const isHeld = script.getAttribute("type")?.startsWith("held-");
    if (kind || isHeld) add("script", attribute(script, "src"), !isHeld && !waits);
  });
  on("img", (image) => {
    const src = attribute(image, "src");
    const chosen = candidateOf(attribute(image, "srcset"), attribute(image, "sizes")) ?? src;
    add("image", src ?? chosen, false, chosen);
  });
  await page.rewriter.transform(html).body?.pipeTo(new WritableStream());
  return [...found.values()];
}

/** The smallest candidate that is sharp on the phone, or else the largest. */
export function candidateOf(srcset = "", sizes = ""): string | undefined {
  const slot = slotWidthOf(sizes);
  const candidates = [...srcset.matchAll(/(?<![^\s,])([^\s,]\S{0,2000})\s+([\d.]+)([wx])/g)]
    .map(([, url, size, unit]) => ({ url, density: Number(size) / (unit === "w" ? slot : 1) }))
    .sort((a, b) => a.density - b.density);
  return (candidates.find(({ density }) => density >= PHONE.pixelRatio) ?? candidates.at(-1))?.url;
}

/** Reads the usual forms, such as `(max-width: 600px) 100vw, 600px`, and skips any other. */
function slotWidthOf(sizes: string): number {
  for (const entry of sizes.split(",")) {
    const [, bound, limit, length, unit] =
      /^(?:\((min|max)-width: ?(\d+)px\) +)?([\d.]+)(px|vw)$/.exec(entry.trim()) ?? [];
    const isOutside = bound === "min" ? PHONE.width < Number(limit) : PHONE.width > Number(limit);
    if (length && !isOutside) return Number(length) * (unit === "vw" ? PHONE.width / 100 : 1);
  }
  return PHONE.width;
}
