import { isDecodable } from "../../content-coding.ts";

/** The statuses that are not a page to look at: partial content, redirects and empty answers. */
const isPageStatus = (status: number) => status === 200 || status === 203 || status >= 400;

/** Whether a response is a page that HTMLRewriter can read, and that the origin lets us change. */
export function isRewritable({ status, headers }: Response): boolean {
  const type = headers.get("content-type") ?? "";
  return (
    /^text\/html\s*(;|$)/i.test(type) &&
    isPageStatus(status) &&
    isDecodable(headers) &&
    !/\bno-transform\b/i.test(headers.get("cache-control") ?? "") &&
    !/^attachment/i.test(headers.get("content-disposition") ?? "") &&
    isAsciiCompatible(/charset="?([^";\s]*)/i.exec(type)?.[1] ?? "utf-8")
  );
}

function isAsciiCompatible(charset: string): boolean {
  try {
    return !/^(utf-16|iso-2022)/.test(new TextDecoder(charset).encoding);
  } catch {
    return false;
  }
}
