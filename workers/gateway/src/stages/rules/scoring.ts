import { AttackScorer, type RequestScores } from "@selvedge/attack-score";
import { errorMessage, log } from "@selvedge/platform";
import model from "@selvedge/wasm/attack-score.wasm";
import type { Visit } from "../../visit.ts";

const scorer = new AttackScorer(model);

/** If the scorer fails, the request goes on unscored, and the other rules still apply. */
export async function scoreVisit(
  { request, url, client }: Visit,
  excepted: readonly string[],
): Promise<RequestScores | undefined> {
  try {
    return await scorer.scoreRequest(request, url, excepted);
  } catch (error) {
    const cause = errorMessage(error);
    log("error", "firewall.score_failed", { request_id: client.requestId, error: cause });
    return undefined;
  }
}

/** Several rules may match one request, and finding an excerpt costs more than its score did. */
const excerpts = new WeakMap<RequestScores, string>();

export function excerptOf(scores: RequestScores | undefined): string {
  if (!scores) return "";
  const excerpt = excerpts.get(scores) ?? scorer.excerpt(scores);
  excerpts.set(scores, excerpt);
  return excerpt;
}
