import { oneOf, type Row } from "@selvedge/analytics";
import {
  DECISIONS,
  DETAILS_HOURS,
  type Decided,
  decidedSchema,
  rulebook,
} from "@selvedge/contract/firewall";
import { newId } from "@selvedge/platform/id";
import {
  checkRule,
  clientNetwork,
  firewallRules,
  parseRule,
  placeRule,
  type Rulebook,
  revise,
  stamp,
  withRuleset,
} from "@selvedge/rules";
import { z } from "zod";
import { readerOf } from "../analytics/reader.ts";
import type { Env } from "../env.ts";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { listsOf, unwrap } from "../lists/client.ts";
import { readUpload } from "../lists/upload.ts";
import { type Caller, dryRunQuery, writableRuleset, write } from "../rulesets/store.ts";
import { siteOf } from "../rulesets/zone-rules.ts";
import { requireAnalytics } from "./recorded.ts";
import { BLOCKED_SENDERS, blockRequests, blockSender, exceptField } from "./remedies.ts";

const PHASE = firewallRules.name;

async function findEvent(env: Env, requestId: string): Promise<Row> {
  const [event] = await readerOf(env).events({
    dataset: "firewall",
    since: 0,
    until: Number.MAX_SAFE_INTEGER,
    filter: oneOf("requestId", [requestId]),
    orderBy: [],
    limit: 1,
  });
  if (!event) throw new ApiError(404, `No firewall event has the request ID "${requestId}"`);
  return event;
}

async function senderOf(env: Env, requestId: string): Promise<string> {
  const ip = (await env.ANALYTICS.firewallDetails([requestId]))[requestId]?.clientIp;
  if (ip) return clientNetwork(ip);
  throw new ApiError(
    409,
    `The sender is not known. Addresses are recorded while the setting firewall_event_details is on, and kept for ${DETAILS_HOURS} hours`,
  );
}

/** Puts the rule first, or turns it on if it is there already, so that a decision can be repeated. */
function withRule(book: Rulebook, input: Decided["rule"], caller: Caller): Rulebook {
  const ruleset = writableRuleset(book, { ruleset_phase: PHASE }, caller);
  const now = new Date().toISOString();
  const wanted = parseRule(PHASE, input);
  const effectOf = (rule: typeof wanted) =>
    JSON.stringify([rule.action, rule.expression, rule.action_parameters]);
  const present = ruleset.rules.find((rule) => effectOf(rule) === effectOf(wanted));
  if (present?.enabled) return book;
  const rule = stamp(wanted, present, now);
  checkRule(book, siteOf(caller.config), PHASE, rule);
  const rules = placeRule(ruleset.rules, rule, present ? undefined : { index: 1 });
  return withRuleset(book, revise(ruleset, { rules }, now));
}

function withSenderList(book: Rulebook): Rulebook {
  if (book.lists.some(({ name }) => name === BLOCKED_SENDERS)) return book;
  const now = new Date().toISOString();
  const names = { name: BLOCKED_SENDERS, description: "Blocked from firewall events" };
  const list = { id: newId(), kind: "ip", ...names, created_on: now, modified_on: now } as const;
  return { ...book, lists: [...book.lists, list] };
}

async function addSender(env: Env, { lists }: Rulebook, item: { ip: string; comment: string }) {
  const id = lists.find(({ name }) => name === BLOCKED_SENDERS)?.id ?? "";
  const upload = new Request("https://list.invalid", {
    method: "POST",
    body: JSON.stringify([item]),
  });
  unwrap(
    await listsOf(env).add({ id, headers: upload.headers }, await readUpload(upload, "ip"), false),
  );
}

export const decideOperation = operation({
  id: "waf-events-decide",
  method: "POST",
  path: `${ZONE}/waf/events/{request_id}/decisions`,
  summary:
    "Act on a firewall event: block its sender, block such requests, or allow a false positive",
  description:
    "block_sender adds the address to a blocklist. block_requests adds a rule against requests like it. except_field stops scoring the field that scored, on that path only. It also needs the scope analytics:read.",
  scope: "firewall:write",
  params: z.object({ request_id: z.string().max(64).describe("The event's requestId") }),
  query: dryRunQuery,
  body: z.strictObject({ decision: z.enum(DECISIONS) }),
  result: decidedSchema,
  async handle(call) {
    const { env, params, body, query } = call;
    requireAnalytics(call.principal);
    const event = await findEvent(env, params.request_id);
    if (body.decision !== "block_sender") {
      const decided = body.decision === "except_field" ? exceptField(event) : blockRequests(event);
      await write(call, rulebook, (book) => withRule(book, decided.rule, call));
      return decided;
    }
    const ip = await senderOf(env, params.request_id);
    const decided = blockSender(ip);
    const book = await write(call, rulebook, (book) =>
      withRule(withSenderList(book), decided.rule, call),
    );
    if (!query.dry_run) await addSender(env, book, { ip, comment: `Request ${params.request_id}` });
    return decided;
  },
});
