import { RE2JS } from "re2js";
import type { Phase } from "../phases/index.ts";
import { spellAsUrl } from "../request/parts.ts";
import { type DerivedRule, httpsRedirects } from "../rulesets/derived.ts";
import { quote } from "../syntax/literals.ts";
import { effectOf } from "./actions.ts";
import type { PageRule } from "./schema.ts";

/**
 * A Page Rule in the rules language: the expression of its target, and the rules that apply to a
 * request for which it is the best match.
 */
export function translate({ targets: [{ constraint }], actions }: PageRule) {
  const { url, pattern } = wildcardOf(constraint.value);
  const expression = `${url} wildcard ${pattern}`;
  const [first] = actions;
  if (first?.id === "always_use_https") {
    return { expression: `not ssl and ${expression}`, rules: httpsRedirects() };
  }

  const rules: DerivedRule[] = [];
  const add = (phase: Phase, action: string, action_parameters?: object, expression = "true") => {
    if (action_parameters) rules.push({ phase, rule: { expression, action, action_parameters } });
  };
  if (first?.id === "forwarding_url") {
    const replacement = quote(
      first.value.url.replace(/\\\$|\$(\d)?/g, (_, star?: string) => (star ? `\${${star}}` : "$$")),
    );
    const target_url = { expression: `wildcard_replace(${url}, ${pattern}, ${replacement})` };
    const from_value = { target_url, status_code: first.value.status_code ?? 301 };
    add("http_request_dynamic_redirect", "redirect", { from_value });
  }

  const { cache, cacheKey, edgeTtl, config, route } = effectOf(actions);
  const cacheSettings = (cache ?? cacheKey ?? edgeTtl) && {
    ...cache,
    ...(cacheKey && { cache_key: cacheKey }),
    ...(edgeTtl && { edge_ttl: { mode: "respect_origin", ...edgeTtl } }),
  };
  add("http_config_settings", "set_config", config);
  add("http_request_origin", "route", route);
  add("http_request_cache_settings", "set_cache_settings", cacheSettings);
  // As on Cloudflare, cache_on_cookie wins where both match.
  for (const [wanted, cache] of [
    ["bypass_cache_on_cookie", false],
    ["cache_on_cookie", true],
  ] as const) {
    const cookies = actions.find(({ id }) => id === wanted)?.value;
    if (typeof cookies !== "string") continue;
    add("http_request_cache_settings", "set_cache_settings", { cache }, hasCookie(cookies, cache));
  }
  return { expression, rules };
}

/** The parts of the URL that a target spells out, as an expression, and the pattern for them. */
function wildcardOf(target: string) {
  const [, scheme = "", host = "", rest = ""] =
    /^([a-z*]+:\/\/)?([^/?]*)(.*)$/is.exec(target) ?? [];
  const parts = [
    scheme && 'wildcard_replace(http.request.full_uri, "*://*", "${1}://")',
    "http.host",
    /:(?:\d+|\*)$/.test(host) && '":", cf.edge.server_port',
    "http.request.uri",
  ];
  const path = rest.startsWith("/") || (!rest && host.endsWith("*")) ? rest : `/${rest}`;
  const name = /[^ -~]/.test(host) ? (URL.parse(`http://${host}`)?.host ?? host) : host;
  const pattern = spellAsUrl(scheme + name + path).replaceAll("\\", "\\\\");
  return { url: `concat(${parts.filter(Boolean).join(", ")})`, pattern: quote(pattern) };
}

/** Only `|` and `.*` are special. To be safe, a bypass also matches inside a name or a value. */
function hasCookie(patterns: string, fromStart: boolean): string {
  const choices = patterns
    .split("|")
    .map((choice) => choice.trim())
    .filter(Boolean)
    .map((choice) =>
      choice
        .split(/\.?\*/)
        .map((text) => RE2JS.quote(text))
        .join("[^;]*"),
    );
  const regex = `${fromStart ? "(^|; *)" : ""}(${choices.join("|")})`;
  return `http.cookie matches "${regex.replaceAll('"', "\\x22")}"`;
}
