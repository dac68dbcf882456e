import type { HashMatch, Screening } from "@selvedge/contract/matcher";
import { errorMessage, log } from "@selvedge/platform";
import { recordFirewallEvent } from "../../analytics/events.ts";
import { bodyMemory } from "../../memory.ts";
import type { Visit } from "../../visit.ts";
import { imagesIn } from "./extract.ts";
import { recognise } from "./recognise.ts";
import { Unscreenable } from "./unscreenable.ts";

/** How long block mode waits for memory. In log mode the body flows on, so waiting saves none. */
const PATIENCE_MS = 10_000;

export interface Check extends Screening {
  list: string;
  direction: "upload" | "response";
}

/** A body to check, with the headers that say how it is encoded. */
export type Subject = Pick<Response, "body" | "headers">;

/** Either a match, or why there is no answer. */
type Finding = { match: HashMatch } | { failure: string };

/**
 * Checks a body and records what it finds. Gives the response that replaces the site's, if any.
 * In log mode there never is one, so the visitor does not wait.
 */
export async function judge(
  visit: Visit,
  check: Check,
  subject: Subject | Promise<Subject>,
): Promise<Response | undefined> {
  const outcome = examine(visit, check, subject).then(
    (finding) => finding && act(visit, check, finding),
  );
  if (check.mode === "block") return outcome;
  visit.ctx.waitUntil(outcome);
}

async function examine(
  { env, client }: Visit,
  { list, mode }: Check,
  subject: Subject | Promise<Subject>,
): Promise<Finding | undefined> {
  const failed = (error: unknown): Finding => {
    if (error instanceof Unscreenable) return { failure: error.message };
    log("error", "screen.failed", { request_id: client.requestId, error: errorMessage(error) });
    return { failure: "the body broke off, or the matcher or the decoder did not answer" };
  };
  const search = async (images: Uint8Array[]) => {
    let finding: Finding | undefined;
    for (const image of images) {
      try {
        const match = await recognise(env, list, image);
        if (match) return { match };
      } catch (error) {
        // One broken file must not shield the others in its form.
        finding = failed(error);
        if (!(error instanceof Unscreenable)) break;
      }
    }
    return finding;
  };
  using lease = bodyMemory.lease();
  // Twice, as its chunks are joined.
  const hold = async (bytes: number) => {
    if (await lease.reserve(2 * bytes, mode === "block" ? PATIENCE_MS : 0)) return;
    throw new Unscreenable("too many large images at once");
  };
  try {
    const { body, headers } = await subject;
    return body ? await search(await imagesIn(body, headers, hold)) : undefined;
  } catch (error) {
    return failed(error);
  }
}

function act(visit: Visit, check: Check, finding: Finding): Response | undefined {
  const match = "match" in finding ? finding.match : undefined;
  const blocks = check.mode === "block" && (match !== undefined || check.fail_closed);
  recordFirewallEvent(visit, {
    action: blocks ? "block" : "log",
    source: "hashList",
    ruleId: check.list,
    description: "failure" in finding ? `Not checked: ${finding.failure}` : "Known image",
    matchDirection: check.direction,
    matchLabel: match?.label ?? undefined,
    matchDistance: match?.distance,
  });
  if (!blocks) return undefined;
  return match
    ? refusal(visit, 403, "This site does not accept or serve this image.")
    : refusal(visit, 503, "This site could not check the image.");
}

/** Names neither the list nor the label, but gives the ID by which the owner finds the event. */
function refusal({ client: { requestId } }: Visit, status: number, reason: string): Response {
  return new Response(`${reason}\nRequest ID: ${requestId}\n`, {
    status,
    headers: { "cache-control": "private, no-store", "x-request-id": requestId },
  });
}
