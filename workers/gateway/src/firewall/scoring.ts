import { AttackScorer, type RequestScores } from "@selvedge/attack-score";
import { errorMessage, log } from "@selvedge/platform";
import model from "@selvedge/wasm/attack-score.wasm";
import type { Visit } from "../visit.ts";

let scorer: AttackScorer | undefined;

/** If the scorer fails, the request goes on unscored, and the other rules still apply. */
export async function scoreVisit({
  request,
  url,
  client,
}: Visit): Promise<RequestScores | undefined> {
  try {
    scorer ??= new AttackScorer(model);
    return await scorer.scoreRequest(request, url);
  } catch (error) {
    // A trap leaves the instance's memory in an unknown state.
    scorer = undefined;
    const cause = errorMessage(error);
    log("error", "firewall.score_failed", { request_id: client.requestId, error: cause });
    return undefined;
  }
}
