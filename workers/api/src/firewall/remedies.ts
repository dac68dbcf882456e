import { datasets, type Row } from "@selvedge/analytics";
import type { Decided } from "@selvedge/contract/firewall";
import { normalizePath } from "@selvedge/rules";
import { ApiError } from "../http/index.ts";

export const BLOCKED_SENDERS = "blocked_senders";

const ATTACK_SCORE = 20;
const LIKELY_ATTACK_SCORE = 50;
/** A number, and a UUID. */
const IDS = ["[0-9]+", "[0-9a-f]{8}-[0-9a-f-]{27}"];
/** Only the start of a longer one is recorded. */
const { maxLength: MAX_AGENT_LENGTH } = datasets.firewall.fields.userAgent as { maxLength: number };

/** A string of the rules language. A visitor wrote the text. */
function quoted(text: unknown): string {
  return `"${String(text).replaceAll(/["\\]/g, "\\$&")}"`;
}

/** The event's path, with any ID in it left open: the next post has another number. */
function pathTest(event: Row): { test: string; shown: string } {
  const path = normalizePath(String(event.path));
  const segments = path.split("/").map((segment) => {
    const id = IDS.find((pattern) => new RegExp(`^${pattern}$`).test(segment));
    return id
      ? { shown: "{id}", pattern: id }
      : { shown: segment, pattern: segment.replaceAll(/[^\w%-]/g, "\\$&") };
  });
  const shown = segments.map((segment) => segment.shown).join("/");
  const pattern = segments.map((segment) => segment.pattern).join("/");
  const test = shown === path ? `eq ${quoted(path)}` : `matches r"^${pattern}$"`;
  return { test: `http.request.uri.path ${test}`, shown };
}

export function blockSender(network: string): Decided {
  return {
    summary: `Blocks ${network}, by adding it to the list ${BLOCKED_SENDERS}.`,
    rule: {
      action: "block",
      expression: `ip.src in $${BLOCKED_SENDERS}`,
      description: "Blocked senders",
    },
  };
}

/** What scored is known by its score and its path; anything else by its method, path and agent. */
export function blockRequests(event: Row): Decided {
  const score = Number(event.attackScore);
  const path = pathTest(event);
  const block = (what: string, ...tests: string[]) => ({
    summary: `Blocks ${what}.`,
    rule: {
      action: "block",
      expression: tests.join(" and "),
      description: `Block ${what}`.slice(0, 256),
    },
  });
  if (score < 1 || score > LIKELY_ATTACK_SCORE) {
    return block(
      `${event.method} ${path.shown} from this user agent`,
      `http.request.method eq ${quoted(event.method)}`,
      path.test,
      String(event.userAgent).length < MAX_AGENT_LENGTH
        ? `http.user_agent eq ${quoted(event.userAgent)}`
        : `starts_with(http.user_agent, ${quoted(event.userAgent)})`,
    );
  }
  const scores = `cf.waf.score le ${Math.max(score, ATTACK_SCORE)}`;
  // An attack in the path has another path each time.
  if (event.attackSource === "path") return block("attacks on any path", scores);
  return block(`attacks on ${path.shown}`, scores, path.test);
}

export function exceptField(event: Row): Decided {
  const field = String(event.attackSource);
  if (!field)
    throw new ApiError(409, "No field of this request scored, so there is none to except");
  const path = pathTest(event);
  return {
    summary: `Leaves ${field} out of the attack score on ${path.shown}. The rest of the request is still scored.`,
    rule: {
      action: "skip",
      action_parameters: { score_fields: [field] },
      expression: path.test,
      description: `Exception for ${field} on ${path.shown}`.slice(0, 256),
      logging: { enabled: false },
    },
  };
}
