import { isLocal } from "@selvedge/config";
import { rewriteImageUrls } from "@selvedge/contract/image-delivery";
import { IMAGE_PREFIXES } from "@selvedge/image-url";
import type { Visit } from "../../visit.ts";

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
export function imageUrlRewrite(visit: Visit): ((rewriter: HTMLRewriter) => void) | undefined {
  const setting = visit.zone.read(rewriteImageUrls);
  if (setting === "off" || (setting === "auto" && isLocal(visit.env))) return undefined;

  const rewrite = (value: string) =>
    value.replace(IMAGE_URL, (match, origin = "", host = visit.url.host) =>
      host.toLowerCase() === visit.url.host ? origin + OWN_PREFIX : match,
    );
  return function pointAtOwnPrefix(rewriter) {
    for (const name of ATTRIBUTES) {
      rewriter.on(`[${name}*="${RESERVED_PREFIX}"]`, {
        element: (element) =>
          void element.setAttribute(name, rewrite(element.getAttribute(name) ?? "")),
      });
    }
  };
}
