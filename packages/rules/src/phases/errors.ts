import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import { action, definePhase, unsupported } from "./define.ts";

/** Characters in a page. Every gateway isolate holds it. */
export const MAX_PAGE_LENGTH = 50_000;

const page = z.strictObject({
  asset_name: unsupported("custom error assets; give the page itself as `content`"),
  content: z
    .string()
    .max(MAX_PAGE_LENGTH)
    .describe("::RAY_ID:: and ::CLIENT_IP:: become the request's ID and the visitor's address"),
  content_type: z
    .enum(["text/html", "text/plain", "text/xml", "application/json"])
    .optional()
    .describe("text/html by default"),
  status_code: z.int().min(400).max(599).optional(),
});

const maintenance = page.omit({ asset_name: true }).extend({
  retry_after: z.int().min(1).max(604_800).optional().describe("Seconds, for Retry-After"),
});

export interface ErrorPage {
  readonly type: string;
  readonly body: string;
}

const html = (title: string, text: string) =>
  `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<h1>${title}</h1>
<p>${text}</p>
</html>
`;

export const errorPages = definePhase({
  name: "http_custom_errors",
  number: 10,
  area: "rules.errors",
  title: "Error and maintenance pages",
  noun: "custom page",
  description:
    "Show an error page of your own for a status of 400 or more, also with the origin down, or a maintenance page without asking the origin. The first matching rule applies.",
  readsResponse: true,
  actions: [
    action("serve_error", { action_parameters: page }),
    action("serve_maintenance", { action_parameters: maintenance }),
  ],
  templates: [
    {
      description: "A page for when the origin is down",
      expression: "http.response.code in {502 504}",
      action: "serve_error",
      action_parameters: {
        content: html("Back soon", "Please try again in a minute. Reference: ::RAY_ID::"),
        status_code: 503,
      },
    },
    {
      description: "Maintenance, for all but your own address",
      expression: "ip.src ne 192.0.2.1",
      action: "serve_maintenance",
      action_parameters: {
        content: html("Closed for maintenance", "We expect to be back within the hour."),
        retry_after: 3600,
      },
    },
  ],
  compile({ action, action_parameters: { content, content_type = "text/html" } }, { fields }) {
    if (
      action === "serve_maintenance" &&
      [...fields].some((name) => name.startsWith("http.resp"))
    ) {
      throw new Refusal("invalid", "A maintenance page comes before any response", ["expression"]);
    }
    return {
      page: ({ request }: Facts): ErrorPage => ({
        type: `${content_type}; charset=utf-8`,
        body: content
          .replaceAll("::RAY_ID::", request.rayId ?? "")
          .replaceAll("::CLIENT_IP::", request.ip),
      }),
    };
  },
});
