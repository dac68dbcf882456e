import { analysisSchema } from "@selvedge/contract/page-speed";
import { callSupervisor } from "@selvedge/contract/supervisor";
import { z } from "zod";
import { ApiError, operation, ZONE } from "../http/index.ts";

export const analyzePage = operation({
  id: "speed-page-analyze",
  method: "POST",
  path: `${ZONE}/speed/analyze`,
  summary:
    "Analyse why a page is slow: its resources, and the saving that each setting would bring",
  description:
    "Loads a page of the site and its files as an anonymous phone would, straight from the origin and through Selvedge. Gives each file's bytes, compression, cache status and whether it blocks rendering. It changes no setting, and can take a minute.",
  scope: "speed:read",
  body: z.strictObject({
    url: z.string().trim().min(1).max(8192).describe("A path such as /blog/, or a URL of the site"),
  }),
  result: analysisSchema,
  async handle({ body: { url }, request, env }) {
    const asked = { url, through: new URL(request.url).origin };
    const outcome = await (env.SUPERVISOR
      ? callSupervisor(env.SUPERVISOR, "analyze-page", asked)
      : env.GATEWAY?.analyze(asked));
    if (!outcome) throw new ApiError(503, "The API has no binding to the gateway: deploy again");
    if ("refused" in outcome) throw new ApiError(400, outcome.refused);
    return outcome.analysis;
  },
});
