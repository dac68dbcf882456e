import { BEACON_SCRIPT_PATH } from "@selvedge/contract/speed";
import { scriptNonce } from "./nonce.ts";

const AS_HTML = { html: true };

/**
 * Adds the Web Vitals script at the end of the head, wherever the page's markup implies that is.
 * A fragment, which has no doctype, `html`, `head` or `body`, gets none.
 */
export function injectBeacon(rewriter: HTMLRewriter, headers: Headers, url: URL): void {
  let nonce = scriptNonce(headers.get("content-security-policy"));
  let src = BEACON_SCRIPT_PATH;
  let isDocument = false;
  let isInjected = false;

  function inject(write: (tag: string) => void): void {
    if (isInjected) return;
    isInjected = true;
    nonce ??= scriptNonce(headers.get("content-security-policy-report-only"));
    write(`<script async src="${src}"${nonce ? ` nonce="${nonce}"` : ""}></script>`);
  }

  const markDocument = () => {
    isDocument = true;
  };

  rewriter
    .on("html", { element: markDocument })
    .on('meta[http-equiv="content-security-policy" i]', {
      element(meta) {
        const policy = meta.getAttribute("content")?.replace(/&(#0*39|#x0*27|apos);/gi, "'");
        nonce ??= scriptNonce(policy ?? null);
      },
    })
    .on("base[href]", {
      element() {
        // A path alone would be fetched from the base's host.
        src = `//${url.host.replaceAll('"', "")}${BEACON_SCRIPT_PATH}`;
      },
    })
    .on("head", {
      element(head) {
        markDocument();
        head.onEndTag((end) => inject((tag) => end.before(tag, AS_HTML)));
      },
    })
    .on("body", { element: (body) => inject((tag) => body.before(tag, AS_HTML)) })
    .onDocument({
      doctype: markDocument,
      end(end) {
        if (isDocument) inject((tag) => end.append(tag, AS_HTML));
      },
    });
}
