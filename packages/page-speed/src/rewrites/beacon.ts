import { BEACON_SCRIPT_PATH } from "@selvedge/contract/speed";
import { AS_HTML, type Rewrite } from "../page.ts";

/**
 * Adds the Web Vitals script at the end of the head, wherever the page's markup implies that is.
 * Its reports name `experiment`, the group that this view is in.
 */
export function beacon(experiment?: string): Rewrite {
  return (page) => {
    let isInjected = false;

    function inject(write: (tag: string) => void): void {
      if (isInjected || !page.isDocument) return;
      isInjected = true;
      write(page.script("async", BEACON_SCRIPT_PATH, { "data-experiment": experiment }));
    }

    page.on("head", (head) => head.onEndTag((end) => inject((tag) => end.before(tag, AS_HTML))));
    page.on("body", (body) => inject((tag) => body.before(tag, AS_HTML)));
    page.rewriter.onDocument({ end: (end) => inject((tag) => end.append(tag, AS_HTML)) });
  };
}
