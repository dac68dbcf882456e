import { afterEach, expect } from "vitest";
import type { Site } from "./site.ts";

export const REDIRECT = "http_request_dynamic_redirect";
export const REWRITE = "http_request_transform";
export const REQUEST = "http_request_late_transform";
export const RESPONSE = "http_response_headers_transform";
export const ORIGIN = "http_request_origin";
export const ERRORS = "http_custom_errors";
export const FIREWALL = "http_request_firewall_custom";
export const PATH = "http.request.uri.path";

export const rule = (action: string, expression: string, action_parameters?: object) => ({
  action,
  expression,
  action_parameters,
});
export const at = (path: string) => `${PATH} eq "${path}"`;
export const redirect = (expression: string, value: string) =>
  rule("redirect", expression, { from_value: { target_url: { value } } });
export const rewrite = (expression: string, path: object) =>
  rule("rewrite", expression, { uri: { path } });
export const edit = (expression: string, headers: object) =>
  rule("rewrite", expression, { headers });
export const set = (value: string) => ({ operation: "set", value });
export const compute = (expression: string) => ({ operation: "set", expression });

/** Gives a function that sets a phase's rules until the end of the test. */
export function rulesOf(site: () => Site) {
  const written = new Set<string>();
  async function put(phase: string, ...rules: object[]) {
    if (rules.length > 0) written.add(phase);
    const reply = await site().api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });
    expect(reply.body.errors).toEqual([]);
  }
  afterEach(async () => {
    for (const phase of written) await put(phase);
    written.clear();
  });
  return put;
}
