import type { Advice, AdviceAction } from "@selvedge/analytics";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect } from "vitest";

export const POLL = { timeout: 20_000 };
export const RULES = "Z/rulesets/phases/http_request_cache_settings/entrypoint";

type Fields = Record<string, string>;

/** The paths that the rule of a piece of advice names. */
export const namedIn = ({ actions }: Advice) =>
  JSON.stringify(actions[0]?.body ?? "")
    .match(/(?<=")\/[^"\\]*/g)
    ?.sort() ?? [];

/** A Selvedge that records its traffic, and takes a visitor's address from `X-Forwarded-For`. */
export async function startAdvisedSite(listener: Parameters<typeof startOrigin>[0]) {
  const origin = await startOrigin(listener);
  const config = { client_ip_header: "x-forwarded-for" };
  const edge = await startSelvedge({ origin: origin.url, processes: ["analytics"], config });

  async function visit(path: string, headers: Fields = {}) {
    const response = await fetch(edge.url + path, { headers, redirect: "manual" });
    return {
      status: response.headers.get("cf-cache-status"),
      cookie: response.headers.get("set-cookie"),
      body: await response.text(),
    };
  }
  const statusOf = async (path: string) => (await visit(path)).status;

  async function adviceOn(kind: string, token?: string): Promise<Advice> {
    const { result } = await edge.api("GET", "Z/analytics/advice", undefined, { token });
    return result.find((advice: Advice) => advice.kind === kind);
  }

  /** Visits each path five times, and gives the advice once all of that has been recorded. */
  async function adviceAfter(kind: string, paths: string[], headersOf = (_: number) => ({})) {
    const last = `/last-${crypto.randomUUID()}`;
    for (let n = 0; n < 5; n++) {
      for (const path of paths) await visit(path.replace("#", `${n}`), headersOf(n));
    }
    await visit(last);
    const recorded = async () =>
      (await edge.api("GET", `Z/analytics/http?filter=path=${last}`)).result.rows[0]?.requests;
    await expect.poll(recorded, POLL).toBe(1);
    return adviceOn(kind);
  }

  async function send(calls: AdviceAction[]): Promise<number[]> {
    const statuses = [];
    for (const { method, path, body } of calls) {
      statuses.push((await edge.api(method, path, body)).status);
    }
    return statuses;
  }

  return {
    ...{ edge, visit, statusOf, adviceOn, adviceAfter, send },
    untilHit: (path: string) => expect.poll(() => statusOf(path), POLL).toBe("HIT"),
    stop: () => Promise.all([edge.stop(), origin.close()]),
  };
}
