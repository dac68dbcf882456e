import { type AnalyticsReader, SECOND } from "@selvedge/analytics";
import { configOf, readSecret } from "@selvedge/config";
import type { AlertsStatus, TestDelivery } from "@selvedge/contract/analytics";
import type { Env } from "../env.ts";
import { alertsOf } from "./alerts.ts";
import { activeIn } from "./conditions.ts";
import { readTraffic } from "./traffic.ts";
import { bodyOf, post } from "./webhook.ts";

/** Alerts are kept open only for webhooks. With none, this is what would begin one now. */
export async function alertsStatus(env: Env, reader: AnalyticsReader): Promise<AlertsStatus> {
  const { alerts } = configOf(env);
  const names = Object.keys(alerts.webhooks);
  const traffic = await readTraffic(reader, Date.now(), alerts.window_seconds * SECOND);
  const kept = names.length > 0 ? await alertsOf(env).status() : undefined;
  return {
    active: activeIn(traffic, alerts, kept?.open ?? []),
    webhooks: names.map((name) => ({ name, waiting: kept?.waiting.get(name) ?? 0 })),
  };
}

/** Tried once, ahead of any message that waits. */
export function sendTest(env: Env): Promise<TestDelivery[]> {
  const config = configOf(env);
  const since = Date.now();
  const summary = "This is a test. Alerts will arrive here.";
  const body = bodyOf({ alert: "test", state: "began", since, summary }, config, since);
  return Promise.all(
    Object.entries(config.alerts.webhooks).map(async ([name, { url_env }]) => ({
      name,
      failure: (await post(readSecret(env, url_env), body)) ?? null,
    })),
  );
}
