import { seededRandom } from "@selvedge/testing";

export const FEW = 100;
export const ADDRESSES = 500_000;
export const REDIRECTS = 100_000;

export const random = seededRandom(7);
export const below = (bound: number) => Math.floor(random() * bound);

/** In 10.0.0.0 to 199.255.255.255. The last byte tells those that are listed from the others. */
function address(last: number): string {
  return `${10 + below(190)}.${below(256)}.${below(256)}.${last}`;
}

export const unlistedAddress = () => address(128 + below(128));

/** Single addresses, with a range of /25 to /31 in every ten. */
export function blocklist(size: number): string[] {
  return Array.from({ length: size }, (_, n) =>
    n % 10 === 0 ? `${address(below(128))}/${25 + below(7)}` : address(below(128)),
  );
}

const slug = (n: number) => `a-post-about-one-thing-or-another-${String(n).padStart(6, "0")}`;

export const oldPath = (n: number) => `/blog/2019/${slug(n)}.html`;
export const newUrl = (n: number) => `https://example.com/articles/${slug(n)}`;

/** Moved pages, of which one in twenty takes its subpaths along. */
export function redirects(size: number, host: string) {
  return Array.from({ length: size }, (_, n) => ({
    redirect: {
      source_url: host + oldPath(n),
      target_url: newUrl(n),
      subpath_matching: n % 20 === 0,
    },
  }));
}
