import { isObject } from "@selvedge/openapi-index";
import type { Reply } from "./reply.ts";
import { isInside } from "./url.ts";

const MAX_LINKS = 5000;
const MAX_LINK_LENGTH = 2000;
/** Not a title or a comment, in which a script could have put the URL itself. */
const LINK_FIELD = /(url|uri|href|link|location|download)s?$|^(self|content|file|src)$/i;

/** Links that an API gave to its own host, outside its base URL. Those alone may be downloaded. */
export class Links {
  readonly #known = new Set<string>();

  has(url: URL): boolean {
    return this.#known.has(url.href);
  }

  collect({ body, headers }: Reply, base: URL): void {
    if (base.pathname === "/") return;
    const host = new URL(base.origin);
    const holders: unknown[] = [headers, body];
    for (const holder of holders) {
      if (Array.isArray(holder)) for (const item of holder) holders.push(item);
      if (!isObject(holder) || holder instanceof Uint8Array) continue;
      for (const [name, value] of Object.entries(holder)) {
        if (typeof value !== "string") holders.push(value);
        else if (value.startsWith(base.origin) && LINK_FIELD.test(name)) {
          const url = value.length <= MAX_LINK_LENGTH && URL.parse(value);
          if (url && isInside(host, url) && !isInside(base, url)) this.#remember(url.href);
        }
      }
    }
  }

  #remember(link: string): void {
    this.#known.delete(link);
    this.#known.add(link);
    for (const oldest of this.#known) {
      if (this.#known.size <= MAX_LINKS) break;
      this.#known.delete(oldest);
    }
  }
}
