import { rulebook } from "@selvedge/contract/firewall";
import { newId } from "@selvedge/platform/id";
import { sha256 } from "@selvedge/platform/sha256";
import {
  byPriority,
  checkPageRule,
  MAX_PAGE_RULES,
  type PageRule,
  pageRuleSchema,
} from "@selvedge/rules";
import { z } from "zod";
import { ApiError, operation, requireMatch, Tagged, ZONE } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import { type Caller, notFound, write } from "./store.ts";
import { checkForLoops, siteOf } from "./zone-rules.ts";

const PAGE_RULES = `${ZONE}/pagerules`;
const PAGE_RULE = `${PAGE_RULES}/{pagerule_id}`;

const byId = z.object({ pagerule_id: z.string() });
/** The read-only fields are accepted and ignored, so that a rule that was read can be sent back. */
const patch = pageRuleSchema.partial();
export const wholePageRule = patch
  .required({ targets: true, actions: true })
  .describe("priority is 1 and status is disabled by default, as on Cloudflare");
const DEFAULTS = { priority: 1, status: "disabled" } as const;

const tagOf = async (value: PageRule | PageRule[]) =>
  (await sha256(JSON.stringify(value))).slice(0, 32);
const tagged = async (pageRule: PageRule) => new Tagged(pageRule, await tagOf(pageRule));

export function newPageRule(input: z.infer<typeof wholePageRule>): PageRule {
  const now = new Date().toISOString();
  return { ...DEFAULTS, ...input, id: newId(), created_on: now, modified_on: now };
}

function find(pageRules: readonly PageRule[], id: string): PageRule {
  return pageRules.find((each) => each.id === id) ?? notFound(`No Page Rule has the ID "${id}"`);
}

async function change(call: Caller, next: (present: PageRule[]) => Promise<PageRule[]>) {
  const book = await write(call, rulebook, async (book) => {
    const pageRules = await next(book.pageRules);
    await checkForLoops(call.env, call.config, { pageRules });
    return { ...book, pageRules };
  });
  return book.pageRules;
}

async function update(call: Caller, id: string, changes: z.infer<typeof patch>) {
  const pageRules = await change(call, async (present) => {
    const previous = find(present, id);
    requireMatch(call.request, await tagOf(previous), await tagOf(present));
    const times = { created_on: previous.created_on, modified_on: new Date().toISOString() };
    const pageRule = { ...previous, ...changes, id, ...times };
    checkPageRule(siteOf(call.config), pageRule);
    return present.map((each) => (each === previous ? pageRule : each));
  });
  return tagged(find(pageRules, id));
}

const writesOne = { scope: "rules.page:write", result: pageRuleSchema } as const;

export const pageRuleOperations = [
  operation({
    id: "page-rules-list",
    method: "GET",
    path: PAGE_RULES,
    summary: "List Page Rules",
    scope: "rules.page:read",
    query: z.object({
      status: pageRuleSchema.shape.status.optional(),
      order: z.enum(["priority", "status"]).default("priority"),
      direction: z.enum(["asc", "desc"]).default("desc"),
    }),
    result: z.array(pageRuleSchema),
    async handle({ env, query: { status, order, direction } }) {
      const { pageRules } = await readDocument(env, rulebook);
      const listed = byPriority(pageRules).filter((each) => !status || each.status === status);
      if (order === "status") listed.sort((a, b) => b.status.localeCompare(a.status));
      return new Tagged(direction === "asc" ? listed.reverse() : listed, await tagOf(pageRules));
    },
  }),
  operation({
    ...writesOne,
    id: "page-rules-create",
    method: "POST",
    path: PAGE_RULES,
    summary: "Create a Page Rule: a wildcard pattern with actions",
    body: wholePageRule,
    async handle(call) {
      const pageRule = newPageRule(call.body);
      await change(call, async (present) => {
        requireMatch(call.request, await tagOf(present));
        if (present.length >= MAX_PAGE_RULES) {
          throw new ApiError(400, `A zone has at most ${MAX_PAGE_RULES} Page Rules`);
        }
        checkPageRule(siteOf(call.config), pageRule);
        return [...present, pageRule];
      });
      return tagged(pageRule);
    },
  }),
  operation({
    id: "page-rules-get",
    method: "GET",
    path: PAGE_RULE,
    summary: "Get a Page Rule",
    scope: "rules.page:read",
    params: byId,
    result: pageRuleSchema,
    handle: async ({ env, params }) =>
      tagged(find((await readDocument(env, rulebook)).pageRules, params.pagerule_id)),
  }),
  operation({
    ...writesOne,
    id: "page-rules-update",
    method: "PUT",
    path: PAGE_RULE,
    summary: "Replace a Page Rule",
    params: byId,
    body: wholePageRule,
    handle: (call) => update(call, call.params.pagerule_id, { ...DEFAULTS, ...call.body }),
  }),
  operation({
    ...writesOne,
    id: "page-rules-edit",
    method: "PATCH",
    path: PAGE_RULE,
    summary: "Change some fields of a Page Rule",
    params: byId,
    body: patch,
    handle: (call) => update(call, call.params.pagerule_id, call.body),
  }),
  operation({
    id: "page-rules-delete",
    method: "DELETE",
    path: PAGE_RULE,
    summary: "Delete a Page Rule",
    scope: "rules.page:write",
    params: byId,
    result: z.object({ id: z.string() }),
    async handle(call) {
      const id = call.params.pagerule_id;
      await change(call, async (present) => {
        requireMatch(call.request, await tagOf(find(present, id)), await tagOf(present));
        return present.filter((each) => each.id !== id);
      });
      return { id };
    },
  }),
];
