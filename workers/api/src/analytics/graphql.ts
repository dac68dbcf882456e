import { answerGraphql } from "@selvedge/analytics/graphql";
import { z } from "zod";
import { operation } from "../http/index.ts";
import { identityOf } from "../zone/client.ts";
import { readerOf } from "./reader.ts";

export const graphqlOperation = operation({
  id: "analytics-graphql",
  method: "POST",
  path: "/graphql",
  summary: "Run a Cloudflare GraphQL Analytics query",
  description:
    "Under viewer.zones or viewer.accounts: httpRequestsAdaptive, httpRequestsAdaptiveGroups, httpRequests1mGroups, httpRequests1hGroups, httpRequests1dGroups, " +
    "firewallEventsAdaptive and firewallEventsAdaptiveGroups. Introspection is on.",
  scope: "analytics:read",
  body: z.object({
    query: z.string(),
    variables: z.record(z.string(), z.unknown()).nullish(),
    operationName: z.string().nullish(),
  }),
  download: { "application/json": "GraphQL's {data, errors}, with no envelope" },
  async handle({ body, env, config }) {
    const { zoneId, accountId } = await identityOf(env);
    const zone = {
      id: zoneId,
      accountId,
      retentionDays: config.analytics.retention_days,
      reader: readerOf(env),
    };
    return Response.json(await answerGraphql(body, zone));
  },
});
