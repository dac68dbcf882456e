import { CACHE_SETTINGS, purgeLog } from "@selvedge/contract/cache";
import { tieredCaching } from "@selvedge/contract/tiers";
import { appendPurge } from "@selvedge/http-cache";
import { z } from "zod";
import { type Feature, type Operation, operation, ZONE } from "../http/index.ts";
import { identityOf, updateDocument } from "../zone/client.ts";
import { purgeRequest, targetsOf } from "./purge-request.ts";
import { getPlacement } from "./tiers.ts";

const purge = operation({
  id: "zone-purge",
  method: "POST",
  path: `${ZONE}/purge_cache`,
  summary: "Purge cached content by URL, prefix, host or tag, or everything",
  description:
    "Clears files from the cache, so that the next request fetches them from the origin. Hosts are those that visitors use; scheme and port do not matter.",
  scope: "cache.purge:write",
  body: purgeRequest,
  result: z.object({ id: z.string().describe("The zone's id") }),
  async handle({ body, env }) {
    const targets = targetsOf(body);
    await updateDocument(env, purgeLog, (log) => appendPurge(log, targets, Date.now()));
    return { id: (await identityOf(env)).zoneId };
  },
});

const purgeByDelete: Operation = {
  ...purge,
  id: "zone-purge-delete",
  method: "DELETE",
  summary: "Purge, in the older form that Cloudflare's WordPress plugin sends",
  description: "The same as POST.",
};

export const cache: Feature = {
  name: "Cache",
  operations: [purge, purgeByDelete, getPlacement],
  settings: [...CACHE_SETTINGS, tieredCaching],
};
