import { z } from "zod";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { unwrap } from "./reader.ts";

const getAlerts = operation({
  id: "alerts-get",
  method: "GET",
  path: `${ZONE}/alerts`,
  summary: "Show the alerts that hold now (origin errors, hit ratio, attacks), and their webhooks",
  scope: "analytics:read",
  result: z.object({
    active: z.array(
      z.object({ alert: z.enum(["origin_errors", "hit_ratio", "attacks"]), summary: z.string() }),
    ),
    webhooks: z
      .array(z.object({ name: z.string(), waiting: z.number().describe("Undelivered messages") }))
      .describe("As selvedge.toml names them"),
  }),
  handle: ({ env }) => unwrap(env.ANALYTICS.alerts()),
});

const testAlerts = operation({
  id: "alerts-test",
  method: "POST",
  path: `${ZONE}/alerts/test`,
  summary: "Send a test notification to each alert webhook",
  scope: "analytics:write",
  result: z.array(
    z.object({
      name: z.string(),
      failure: z.string().nullable().describe("Why it was not delivered, if it was not"),
    }),
  ),
  async handle({ env }) {
    const deliveries = await env.ANALYTICS.testAlerts();
    if (deliveries.length > 0) return deliveries;
    throw new ApiError(
      400,
      "There is no webhook. Name one under [alerts.webhooks] in selvedge.toml",
    );
  },
});

export const alertOperations = [getAlerts, testAlerts];
