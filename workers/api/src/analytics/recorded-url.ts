import type { Row } from "@selvedge/analytics";

/** The URL of a group of recorded requests. Query values are not recorded, so each is `1`. */
export function recordedUrl({ scheme, host, path, queryNames }: Row, port = ""): URL {
  const url = new URL(`${scheme === "http" ? "http" : "https"}://host.invalid`);
  url.hostname = String(host ?? "");
  url.port = port;
  url.pathname = String(path ?? "");
  url.search = String(queryNames ?? "").replaceAll(/[^&]+/g, "$&=1");
  return url;
}
