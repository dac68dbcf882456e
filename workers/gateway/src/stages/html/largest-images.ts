import { describeUserAgent } from "@selvedge/analytics";
import { LargestImages, largestImagesQuery } from "@selvedge/page-speed";
import { errorMessage, log } from "@selvedge/platform";
import { memoize } from "../../cache.ts";
import type { Visit } from "../../visit.ts";

const REFRESH_SECONDS = 60;
/** An owner who has just turned it on expects to see it act. */
const AFTER_CHANGE_SECONDS = 5;

let learnt = new LargestImages([]);
let asked = { at: 0, revision: -1 };

/** The image that visitors report as this page's largest element. No request waits to learn it. */
export function largestImageOf(visit: Visit): string | undefined {
  const { url, request, zone, ctx, arrived } = visit;
  const seconds = zone.revision > asked.revision ? AFTER_CHANGE_SECONDS : REFRESH_SECONDS;
  if (arrived - asked.at > seconds * 1000) {
    asked = { at: arrived, revision: zone.revision };
    ctx.waitUntil(
      learn(visit).catch((error) => log("warn", "vitals.unread", { error: errorMessage(error) })),
    );
  }
  const { device } = describeUserAgent(request.headers.get("user-agent") ?? "");
  return learnt.of(url, device);
}

/** Through the cache, so that a data centre's isolates share one query. */
async function learn(visit: Visit): Promise<void> {
  const { body } = await memoize(visit, `largest images ${visit.zone.revision}`, async () => {
    const answer = await visit.env.ANALYTICS.groups(largestImagesQuery(Date.now()));
    if (!("value" in answer)) throw new Error(Object.values(answer).join());
    const headers = { "cache-control": `max-age=${REFRESH_SECONDS}` };
    return Response.json(answer.value, { headers });
  });
  learnt = new LargestImages(await new Response(body.open()).json());
}
