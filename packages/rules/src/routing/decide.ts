import type { CacheOverrides } from "@selvedge/http-cache";
import { IMAGE_PREFIXES, isImagePath } from "@selvedge/image-url";
import { bulkRedirects } from "../phases/bulk-redirects.ts";
import { cacheRules } from "../phases/cache.ts";
import { configRules, type SettingOverrides } from "../phases/config.ts";
import { type ErrorPage, errorPages } from "../phases/errors.ts";
import {
  editRequestHeaders,
  type HeaderEdit,
  requestHeaderRules,
  responseHeaderRules,
} from "../phases/headers.ts";
import type { AnyPhase } from "../phases/index.ts";
import { originRules } from "../phases/origin.ts";
import { redirects } from "../phases/redirects.ts";
import { rewrites } from "../phases/rewrites.ts";
import { Facts } from "../request/facts.ts";
import { rewrittenUrl } from "../request/targets.ts";
import type { CompiledRule, Plan, ReadyRule } from "../rulesets/plan.ts";

/** A response that the rules give by themselves. */
export interface Answer {
  readonly status: number;
  readonly location?: string;
  readonly retryAfter?: number;
  readonly page?: ErrorPage;
}

/** What the phases before the firewall make of a request. */
export interface Arrival {
  /** The request with its URL rewritten, as the firewall and all that follows it see it. */
  readonly facts: Facts;
  readonly answer?: Answer;
  /** The rules that applied, in order. */
  readonly matched: readonly ReadyRule[];
}

/** What the other request phases make of one that the firewall has let through. */
export interface Decision {
  readonly answer?: Answer;
  /** The name of an origin pool, if not the default one, and the `Host` to send it. */
  readonly pool?: string;
  readonly host?: string;
  readonly settings?: SettingOverrides;
  readonly requestHeaders?: readonly HeaderEdit[];
  readonly cache?: CacheOverrides;
  /** Names what the rules did that bears on the response, for the cache's key. */
  readonly variant: string;
  readonly matched: readonly ReadyRule[];
}

const BREAKS_OUT: Answer = {
  status: 400,
  page: {
    type: "text/plain; charset=utf-8",
    body: "400 Bad Request: this URL cannot be redirected or rewritten safely.\n",
  },
};

/**
 * Runs redirects and rewrites. With `decide` and `finish` it makes up Cloudflare's order of
 * execution. None has effects, so the gateway, the trace and the search for loops all call them.
 *
 * @example
 * const { answer, facts } = arrive(plan, new Facts(request));
 * const { pool, cache } = decide(plan, facts); // if neither `answer` nor the firewall ends it
 * const { edits } = finish(plan, facts, response, true);
 */
export function arrive(plan: Plan, asked: Facts): Arrival {
  const matched: ReadyRule[] = [];
  const redirect = redirectBy(plan.rulesFor(redirects, asked), asked, matched);
  const facts = redirect ? undefined : rewrite(plan, asked, matched);
  return facts ? { facts, matched } : { facts: asked, answer: redirect ?? BREAKS_OUT, matched };
}

/** Configuration and origin rules run here too: the firewall cannot see what they set. */
export function decide(plan: Plan, facts: Facts): Decision {
  const matched: ReadyRule[] = [];
  // A Page Rule yields to any other rule: it goes first where the last wins, and else last.
  const pageRule = plan.pageRuleFor(facts);
  const all = <P extends AnyPhase>(phase: P, seen = facts) => {
    const rules = plan.rulesFor(phase, seen);
    return matching(pageRule?.rulesOf(phase).concat(rules) ?? rules, seen, matched);
  };

  let settings: SettingOverrides | undefined;
  for (const rule of all(configRules)) settings = { ...settings, ...rule.settings };
  const routes = all(originRules);
  const pool = routes.findLast((route) => route.pool)?.pool;
  const host = routes.findLast((route) => route.host)?.host;

  const answer =
    redirectBy(plan.rulesFor(bulkRedirects, facts), facts, matched) ??
    redirectBy(pageRule?.rulesOf(redirects) ?? [], facts, matched) ??
    maintenance(plan, facts, matched);
  if (answer) return { answer, variant: "", matched };

  const requestHeaders = editsOf(all(requestHeaderRules), facts);
  const isSeen = requestHeaders.some(({ name }) => plan.cacheReads(name));
  const edited = isSeen ? withHeaders(facts, requestHeaders) : facts;
  let cache: CacheOverrides | undefined;
  for (const { rule } of all(cacheRules, edited)) cache = { ...cache, ...rule.action_parameters };
  const variant = variantOf(matched, requestHeaders);
  return { pool, host, settings, requestHeaders, cache, variant, matched };
}

/** An origin seldom says Vary for a header that a rule sets, so its value is keyed regardless. */
function variantOf(matched: readonly ReadyRule[], requestHeaders: readonly HeaderEdit[]): string {
  let variant = "";
  for (const { rule, partitionsCache } of matched) {
    if (partitionsCache) variant += `${rule.id}/${rule.version} `;
  }
  for (const { name, value, isPersonal } of requestHeaders) {
    if (isPersonal) variant += `${name}=${JSON.stringify(value)} `;
  }
  return variant;
}

/** What the response phases change. */
export interface Finish {
  /** Replaces the status and the body. */
  readonly error?: Answer;
  readonly edits: readonly HeaderEdit[];
  readonly matched: readonly ReadyRule[];
}

/** Runs the response phases. `mayReplace` is false for an answer that rules gave. */
export function finish(
  plan: Plan,
  facts: Facts,
  response: NonNullable<Facts["response"]>,
  mayReplace: boolean,
): Finish {
  facts.response = response;
  if (response.status === 304) return finish304(plan, facts, response.headers);
  const matched: ReadyRule[] = [];
  const found =
    mayReplace && response.status >= 400
      ? firstPage(plan, "serve_error", facts, matched)
      : undefined;
  const error = found && {
    status: found.rule.action_parameters.status_code ?? response.status,
    page: found.page(facts),
  };
  const seen = error ? facts.with({}, { ...response, status: error.status }) : facts;
  const rules = plan.rulesFor(responseHeaderRules, seen);
  return { error, edits: editsOf(matching(rules, seen, matched), seen), matched };
}

/** A 304 updates the browser's copy of a 200, so it is judged as that unless a rule names it. */
function finish304(plan: Plan, facts: Facts, headers: Headers): Finish {
  const all = plan.rulesOf(responseHeaderRules);
  if (all.length === 0) return { edits: [], matched: [] };
  const copy = facts.with({}, { status: 200, headers });
  // With no type, a rule that reads it cannot be judged. The browser keeps what that rule gave it.
  const undecided = headers.has("content-type") ? [] : all.filter(({ readsType }) => readsType);
  const known = plan
    .rulesFor(responseHeaderRules, facts)
    .filter((rule) => !undecided.includes(rule) && rule.matches(rule.names304 ? facts : copy));
  const withheld = editsOf(undecided, facts)
    .filter(({ name }) => name !== "set-cookie" && name !== "etag")
    .map((edit) => ({ ...edit, operation: "remove" as const }));
  return { edits: [...editsOf(known, facts), ...withheld], matched: known };
}

function matching<Rule extends ReadyRule>(
  rules: readonly Rule[],
  facts: Facts,
  matched: ReadyRule[],
): Rule[] {
  const found: Rule[] = [];
  for (const rule of rules) {
    if (!rule.matches(facts)) continue;
    found.push(rule);
    matched.push(rule);
  }
  return found;
}

function redirectBy(
  rules: readonly CompiledRule<typeof redirects | typeof bulkRedirects>[],
  facts: Facts,
  matched: ReadyRule[],
): Answer | undefined {
  for (const rule of rules) {
    const redirect = rule.matches(facts) && rule.redirect(facts);
    if (!redirect) continue;
    matched.push(rule);
    return redirect.location ? redirect : BREAKS_OUT;
  }
  return undefined;
}

/** Every rule reads the URL as it was asked for, so one rewrite never feeds another. */
function rewrite(plan: Plan, asked: Facts, matched: ReadyRule[]): Facts | undefined {
  let path: string | undefined;
  let query: string | undefined;
  for (const rule of matching(plan.rulesFor(rewrites, asked), asked, matched)) {
    path = rule.path?.(asked) ?? path;
    query = rule.query?.(asked) ?? query;
  }
  if (path === undefined && query === undefined) return asked;
  const rawUrl = asked.request.url;
  const url = rewrittenUrl(rawUrl, path, query);
  if (!url) return undefined;
  const isSame = url.href === rawUrl.href || breaksImage(asked.request, url);
  return isSame ? asked : new Facts({ ...asked.request, url, rawUrl });
}

/**
 * A broad rule, such as one that puts the site in a folder, must not take an image URL from the
 * resizer or nest it in another: the source is rewritten on its own. Nor can an upload be resized.
 */
function breaksImage({ method, url: asked }: Facts["request"], { pathname }: URL): boolean {
  if (!isImagePath(pathname)) return isImagePath(asked.pathname);
  const isNested = IMAGE_PREFIXES.some((prefix) => pathname.includes(prefix, 1));
  return isNested || (method !== "GET" && method !== "HEAD");
}

function firstPage(plan: Plan, action: string, facts: Facts, matched: ReadyRule[]) {
  const found = plan
    .rulesFor(errorPages, facts)
    .find(({ rule, matches }) => rule.action === action && matches(facts));
  if (found) matched.push(found);
  return found;
}

function maintenance(plan: Plan, facts: Facts, matched: ReadyRule[]): Answer | undefined {
  const found = firstPage(plan, "serve_maintenance", facts, matched);
  if (found?.rule.action !== "serve_maintenance") return undefined;
  const { status_code = 503, retry_after } = found.rule.action_parameters;
  return { status: status_code, retryAfter: retry_after, page: found.page(facts) };
}

function editsOf(
  rules: readonly Pick<CompiledRule<typeof requestHeaderRules>, "edits">[],
  facts: Facts,
) {
  const made: HeaderEdit[] = [];
  for (const { edits } of rules) for (const edit of edits) made.push(edit(facts));
  return made;
}

function withHeaders(facts: Facts, edits: readonly HeaderEdit[]): Facts {
  const headers = new Headers(facts.request.headers);
  editRequestHeaders(headers, edits);
  return new Facts({ ...facts.request, headers });
}
