/** Page views in one run, and the files fetched with each. They bound the load on a real origin. */
export const PAGE_VIEWS = 60;
const MAX_FILES_PER_PAGE = 20;
const VISITORS = 3;
const RESERVED = /^\/(_edge\/(?!image\/)|client\/v4|mcp$|__down|__up)/;
const ACCEPT_IMAGES = "image/avif,image/webp,*/*";

export interface Progress {
  pages: number;
  requests: number;
}

/**
 * Browses this origin as a few signed-out visitors would: each opens a page, fetches its files and
 * follows one of its links. Pages are only parsed, so none of the site's scripts runs.
 */
export async function browseSite(onProgress: (progress: Progress) => void): Promise<Progress> {
  const progress = { pages: 0, requests: 0 };
  const home = new URL("/", location.origin);

  /** Follows redirects within this origin. One that leaves it fails, and is not sent. */
  async function get(url: URL, accept: string) {
    progress.requests++;
    try {
      const response = await fetch(url, {
        headers: { accept },
        cache: "no-store",
        credentials: "omit",
        mode: "same-origin",
      });
      const body = await response.blob();
      const html = body.type.startsWith("text/html") ? await body.text() : "";
      return { html, base: new URL(response.url) };
    } catch {
      if (url !== home) return { html: "", base: url };
      throw new Error(
        "The home page did not answer, or redirects away from the dashboard's address.",
      );
    }
  }

  async function visitor(): Promise<void> {
    let url = home;
    while (progress.pages < PAGE_VIEWS) {
      progress.pages++;
      const { html, base } = await get(url, "text/html,*/*");
      const page = new DOMParser().parseFromString(html, "text/html");
      const files = siteUrls(page, base, "img, script, link[rel~=stylesheet], link[rel~=preload]");
      await Promise.all(files.slice(0, MAX_FILES_PER_PAGE).map((file) => get(file, ACCEPT_IMAGES)));
      onProgress({ ...progress });
      const links = siteUrls(page, base, "a:not([rel~=nofollow], [download])");
      url = links[Math.floor(Math.random() * links.length)] ?? home;
    }
  }

  await Promise.all(Array.from({ length: VISITORS }, visitor));
  return progress;
}

function siteUrls(page: Document, base: URL, selector: string): URL[] {
  return [...page.querySelectorAll(selector)].flatMap((element) => {
    const address = element.getAttribute("src") ?? element.getAttribute("href");
    if (!address || !URL.canParse(address, base)) return [];
    const url = new URL(address, base);
    return url.origin === location.origin && !RESERVED.test(url.pathname) ? [url] : [];
  });
}
