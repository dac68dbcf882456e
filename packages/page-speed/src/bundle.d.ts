/** A script of `browser/`, as `build.ts` bundles it. */
export interface PageScript {
  path: string;
  /** Goes in the query, so that browsers may keep the script for good. */
  version: string;
  source: string;
}

export const loader: PageScript;
export const images: PageScript;
