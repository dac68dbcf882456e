import { type Config, mainOriginOf, siteNamesOf } from "@selvedge/config";
import { z } from "zod";
import type { Env } from "../env.ts";
import { type Feature, operation, pageInfo, pageQuery, paginate, ZONE } from "../http/index.ts";
import { identityOf } from "./client.ts";

const account = z.object({ id: z.string(), name: z.string() });

const zone = z.object({
  id: z.string(),
  name: z.string(),
  status: z.literal("active"),
  paused: z.literal(false),
  account,
  created_on: z.iso.datetime(),
  origin: z.string().nullable().describe("The server that Selvedge stands in front of"),
});

async function describeZone(env: Env, config: Config): Promise<z.output<typeof zone>> {
  const { zoneId, accountId, createdAt } = await identityOf(env);
  const siteName = (config.hosts ?? siteNamesOf(config))[0]?.replace(/^(\*|www)\./, "");
  const originName = URL.parse(mainOriginOf(config) ?? "")?.hostname;
  return {
    id: zoneId,
    name:
      config.zone_name ??
      config.deploy.routes[0]?.zone_name ??
      (siteName || originName || "localhost"),
    status: "active",
    paused: false,
    account: { id: accountId, name: "Selvedge" },
    created_on: new Date(createdAt).toISOString(),
    origin: mainOriginOf(config) ?? null,
  };
}

const listZones = operation({
  id: "zones-list",
  method: "GET",
  path: "/zones",
  summary: "List zones",
  description: "A Selvedge has one zone: the site that it stands in front of.",
  scope: null,
  query: pageQuery.extend({ name: z.string().toLowerCase().optional() }),
  result: z.array(zone),
  resultInfo: pageInfo,
  async handle({ query, env, config }) {
    const only = await describeZone(env, config);
    return paginate(query.name && query.name !== only.name ? [] : [only], query);
  },
});

const getZone = operation({
  id: "zones-get",
  method: "GET",
  path: ZONE,
  summary: "Get the zone's details",
  scope: null,
  result: zone,
  handle: ({ env, config }) => describeZone(env, config),
});

const listAccounts = operation({
  id: "accounts-list",
  method: "GET",
  path: "/accounts",
  summary: "List accounts",
  description: "A Selvedge has one account, which owns the zone.",
  scope: null,
  query: pageQuery,
  result: z.array(account),
  resultInfo: pageInfo,
  handle: async ({ query, env, config }) =>
    paginate([(await describeZone(env, config)).account], query),
});

export const zones: Feature = { name: "Zone", operations: [listZones, getZone, listAccounts] };
