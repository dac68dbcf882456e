/** Takes a token, and answers with a `Checkup` in the API's envelope. */
export const CHECKUP_PATH = "/_edge/checkup";
/** Public: one small cache entry, whose ID is in this header. */
export const PROBE_PATH = "/_edge/probe";
export const PROBE_HEADER = "x-probe-id";

const ORIGIN_MS = 15_000;

/** What only a gateway can find out for `selvedge doctor`. */
export interface Checkup {
  isLocal: boolean;
  now: number;
  /** Where the site's cache can be tried. */
  site: string;
  /** The Workers that do not answer. */
  down: string[];
  origins: OriginAnswer[];
  /** No origin is set, so the site's is the server that the zone's DNS names. */
  usesZoneOrigin: boolean;
  imageError?: string;
}

/** How a server answered a GET of its home page. */
export interface OriginAnswer {
  name: string;
  /** With the Host that it was sent. */
  url: string;
  /** The same page as a visitor names it. */
  site: string;
  status?: number;
  location?: string;
  /** How far its `Date` is ahead. */
  skewMs?: number;
  error?: string;
}

type Get = (
  url: string,
  init: { headers: Headers; redirect: "manual"; signal: AbortSignal },
) => Promise<Response>;

export async function askOrigin(asked: OriginAnswer, get: Get): Promise<OriginAnswer> {
  const { host, protocol } = new URL(asked.site);
  try {
    const { status, headers, body } = await get(asked.url, {
      headers: new Headers({
        "user-agent": "Selvedge doctor",
        "x-forwarded-host": host,
        "x-forwarded-proto": protocol.slice(0, -1),
      }),
      redirect: "manual",
      signal: AbortSignal.timeout(ORIGIN_MS),
    });
    await body?.cancel();
    // A cache of the origin's own keeps the first Date, and counts from there in Age.
    const date = Date.parse(headers.get("date") ?? "") + 1000 * Number(headers.get("age"));
    const location = headers.get("location") ?? undefined;
    return { ...asked, status, location, skewMs: date - Date.now() || 0 };
  } catch (error) {
    const { message, cause } = error as Error;
    return { ...asked, error: cause instanceof Error ? cause.message : message };
  }
}
