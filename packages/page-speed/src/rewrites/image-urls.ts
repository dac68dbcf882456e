import { IMAGE_PREFIXES } from "@selvedge/image-url";
import type { Rewrite } from "../page.ts";

const [RESERVED_PREFIX, OWN_PREFIX] = IMAGE_PREFIXES;

const ATTRIBUTES = [
  ...["src", "srcset", "imagesrcset", "href", "poster", "content", "style"],
  // Where lazy-loading scripts keep them.
  ...["data-src", "data-srcset"],
];

/** The prefix at the start of a URL, in a list or in CSS's `url()`, with its host if it has one. */
const IMAGE_URL = new RegExp(
  String.raw`(?<=^|[\s,("']|&quot;)((?:https?:)?//([^/\s]+))?${RESERVED_PREFIX}`,
  "g",
);

/** Points a page's own `/cdn-cgi/image/` URLs at the prefix that Cloudflare lets through. */
export const imageUrls: Rewrite = (page) => {
  const rewrite = (value: string) =>
    value.replace(IMAGE_URL, (match, origin = "", host = page.url.host) =>
      host.toLowerCase() === page.url.host ? origin + OWN_PREFIX : match,
    );
  for (const name of ATTRIBUTES) {
    page.on(`[${name}*="${RESERVED_PREFIX}"]`, (element) => {
      page.isChanged = true;
      element.setAttribute(name, rewrite(element.getAttribute(name) ?? ""));
    });
  }
};
