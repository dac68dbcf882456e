import { z } from "zod";
import { maskOf } from "../compile/term.ts";
import type { Facts } from "../request/facts.ts";
import { isTarget, locationOf, NOT_A_TARGET, withQuery } from "../request/targets.ts";
import { action, definePhase, either } from "./define.ts";

export interface Redirect {
  readonly status: number;
  /** Missing if the request would break out of the rule's target. */
  readonly location: string | undefined;
}

const TARGET = ["action_parameters", "from_value", "target_url"];

const parameters = z.strictObject({
  from_value: z.strictObject({
    target_url: either(
      z
        .string()
        .trim()
        .refine(isTarget, NOT_A_TARGET)
        .describe("A URL, or a path on the same host"),
      'concat("https://example.com", http.request.uri.path)',
    ),
    status_code: z.literal([301, 302, 303, 307, 308]).optional().describe("301 by default"),
    preserve_query_string: z.boolean().optional(),
  }),
});

export const redirects = definePhase({
  name: "http_request_dynamic_redirect",
  number: 4,
  area: "rules.redirects",
  title: "Redirects",
  noun: "redirect",
  description:
    "Redirect visitors to another URL: www to the bare domain, or an old page to its new address. The first matching rule answers.",
  changesUrl: true,
  precedesInspection: true,
  actions: [action("redirect", { action_parameters: parameters })],
  templates: [
    {
      description: "Redirect a page that has moved",
      expression: 'http.request.uri.path eq "/old-page"',
      action: "redirect",
      action_parameters: {
        from_value: {
          target_url: { value: "/new-page" },
          status_code: 301,
          preserve_query_string: true,
        },
      },
    },
    {
      description: "Redirect www to the bare name",
      expression: 'starts_with(http.host, "www.")',
      action: "redirect",
      action_parameters: {
        from_value: {
          target_url: {
            expression: 'wildcard_replace(http.request.full_uri, "*://www.*", "${1}://${2}")',
          },
          status_code: 301,
        },
      },
    },
    {
      description: "Redirect a section that has moved",
      expression: 'starts_with(http.request.uri.path, "/news/")',
      action: "redirect",
      action_parameters: {
        from_value: {
          target_url: {
            expression: 'wildcard_replace(http.request.uri.path, "/news/*", "/blog/${1}")',
          },
          status_code: 301,
          preserve_query_string: true,
        },
      },
    },
  ],
  compile({ action_parameters: { from_value } }, compiler) {
    const { target_url, status_code: status = 301, preserve_query_string } = from_value;
    const target = compiler.either(target_url, TARGET);
    return {
      /** There is none if the target's value is missing or empty. */
      redirect(facts: Facts): Redirect | undefined {
        const text = target.evaluate(facts);
        if (!text) return undefined;
        const { url, rawUrl = url } = facts.request;
        const location = locationOf(text, maskOf(target, facts), url);
        const search = preserve_query_string ? rawUrl.search : "";
        return { status, location: location && search ? withQuery(location, search) : location };
      },
    };
  },
});
