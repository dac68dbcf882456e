import { formatTime, SECOND } from "@selvedge/analytics";
import { type Config, siteNamesOf } from "@selvedge/config";
import { newId } from "@selvedge/platform/id";
import type { Change } from "./conditions.ts";

const TIMEOUT_MS = 10 * SECOND;

type News = Pick<Change, "state" | "since" | "summary"> & { alert: Change["alert"] | "test" };

/** Chat services show `text`. The other fields are for programs. */
export function bodyOf({ alert, state, since, summary }: News, config: Config, time: number) {
  const site = siteNamesOf(config)[0] ?? config.zone_name ?? null;
  return JSON.stringify({
    text: `[${site ?? "Selvedge"}] ${summary}`,
    version: 1,
    id: newId(),
    site,
    alert,
    state,
    since: formatTime(since),
    time: formatTime(time),
  });
}

/** Resolves to why it failed, if it did. The runtime's own messages may quote the secret URL. */
export async function post(secret: string | undefined, body: string): Promise<string | undefined> {
  const url = URL.parse(secret ?? "");
  if (!url || !/^https?:$/.test(url.protocol)) return "its variable holds no HTTP or HTTPS URL";
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const headers = { "content-type": "application/json", "user-agent": "Selvedge" };
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal,
    });
    response.body?.cancel().catch(() => {});
    return response.ok ? undefined : `it answered ${response.status}`;
  } catch {
    return signal.aborted ? "it did not answer in time" : "it could not be reached";
  }
}
