import { askOrigin, type OriginAnswer } from "@selvedge/contract/doctor";
import { type Finding, findingsOf } from "./finding.ts";

const { ok, note, fault } = findingsOf("origin");

/** Cloudflare answers these in place of a server whose TLS fails. */
const TLS_FAILURES = [525, 526];
/** How Django, Rails, nginx and others refuse a Host. The last two have other uses. */
const REFUSES_HOST = [400, 421];
const MAY_REFUSE_HOST = [403, 404];

const HOST_REMEDY =
  "Add that name to the application's allowed hosts, or choose another: origin_host under `start`, deploy.routes with no origin on Cloudflare.";

/** The zone's own server, as a visitor meets it. Its `Date` is Cloudflare's, and says nothing. */
export async function visitSite(site: URL): Promise<OriginAnswer> {
  const asked = { name: "The zone's server", url: site.href, site: site.href };
  return { ...(await askOrigin(asked, fetch)), skewMs: undefined };
}

export function judgeOrigin(answer: OriginAnswer): Finding {
  const { name, url, status = 0, error } = answer;
  if (TLS_FAILURES.includes(status) || /certificate|SSL|TLS/.test(error ?? "")) {
    return fault(
      `${name} fails its TLS handshake: ${error ?? `status ${status}`}`,
      "Give it a valid certificate for the name in its URL. Under `start`, the pool's `ca` can name a private CA.",
    );
  }
  if (error || status >= 500) {
    return fault(
      `${name} ${error ? `cannot be reached: ${error}` : `answers ${status}.`}`,
      "See that it runs, that its address and certificate are right, and that its firewall lets Selvedge in.",
    );
  }
  const exchange = `${name} answers ${status} to / with Host: ${new URL(url).host}`;
  if (isLoop(answer)) {
    return fault(
      `${exchange}, and redirects to that same page.`,
      "It expects another Host or HTTPS. Have it trust X-Forwarded-Host and X-Forwarded-Proto, or use its https:// URL. On Cloudflare, set SSL/TLS to Full (strict).",
    );
  }
  if (REFUSES_HOST.includes(status)) return fault(`${exchange}.`, HOST_REMEDY);
  if (!MAY_REFUSE_HOST.includes(status)) return ok(`${exchange}.`);
  return note(`${exchange}.`, `If that is not its home page's answer: ${HOST_REMEDY}`);
}

/** Whether a visitor of the site's home page would be sent straight back to it. */
function isLoop({ url, site, status = 0, location }: OriginAnswer): boolean {
  const target = status >= 300 && status < 400 && location && URL.parse(location, url);
  if (!target || target.search) return false;
  const isUpgrade = site.startsWith("http:") && target.protocol === "https:";
  const isSame = ({ host, pathname }: URL) => host === target.host && pathname === target.pathname;
  return !isUpgrade && [new URL(url), new URL(site)].some(isSame);
}
