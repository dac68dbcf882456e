import { poolsOf } from "@selvedge/config";
import { z } from "zod";
import { type Feature, operation, ZONE } from "../http/index.ts";
import { zoneOf } from "../zone/client.ts";

const server = z.object({
  name: z.string().describe("As analytics' originServer has it"),
  url: z.string(),
  state: z.enum(["unknown", "up", "down"]),
  latency_ms: z.number().nullable().describe("To a response's headers, as a moving average"),
});

const list = operation({
  id: "origins-list",
  method: "GET",
  path: `${ZONE}/origins`,
  summary: "List the origin pools, with the health and latency of each server",
  description:
    "Origins are named in selvedge.toml. A server's state is what a gateway last reported: at each change, and each minute while it has traffic.",
  scope: "zone:read",
  result: z.array(z.object({ name: z.string(), servers: z.array(server) })),
  async handle({ env, config }) {
    const reports = await zoneOf(env).originReports();
    return Object.entries(poolsOf(config)).map(([pool, { urls }]) => ({
      name: pool,
      servers: urls.map((url, index) => {
        const name = `${pool}/${index + 1}`;
        const { state = "unknown", latency_ms = null } =
          reports.find((each) => each.name === name) ?? {};
        return { name, url, state, latency_ms };
      }),
    }));
  },
});

export const origins: Feature = { name: "Origins", operations: [list] };
