import { AttackScorer, type RequestScores } from "@selvedge/attack-score";
import { errorMessage, log } from "@selvedge/platform";
import model from "@selvedge/wasm/attack-score.wasm";
import type { Visit } from "../../visit.ts";

const scorer = new AttackScorer(model);

/** If the scorer fails, the request goes on unscored, and the other rules still apply. */
export async function scoreVisit({
  request,
  url,
  client,
}: Visit): Promise<RequestScores | undefined> {
  try {
    return await scorer.scoreRequest(request, url);
  } catch (error) {
    const cause = errorMessage(error);
    log("error", "firewall.score_failed", { request_id: client.requestId, error: cause });
    return undefined;
  }
}
