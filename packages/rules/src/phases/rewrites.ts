import { z } from "zod";
import { MAX_TARGET_LENGTH } from "../request/targets.ts";
import { action, definePhase, either, unsupported } from "./define.ts";

const text = z.string().max(MAX_TARGET_LENGTH);

const uri = z
  .strictObject({
    path: either(
      text
        .regex(/^\/[^?#\p{Cc}]*$/u, "Expected a path such as /page; a query goes in `query`")
        .refine((path) => !path.split("/").includes(".."), "A path cannot hold `..`"),
      'concat("/archive", http.request.uri.path)',
    ).optional(),
    query: either(
      text.regex(/^[^#\p{Cc}]*$/u, "Expected a query such as a=1&b=2").describe('"" removes it'),
      'remove_query_args(http.request.uri.query, "ref")',
    ).optional(),
    origin: z.literal(false).optional().meta({ readOnly: true }),
  })
  .refine(({ path, query }) => path ?? query, "Give path, query or both");

export const rewrites = definePhase({
  name: "http_request_transform",
  number: 5,
  area: "rules.transforms",
  title: "URL rewrites",
  noun: "rewrite",
  description:
    "Rewrite the path or query that later rules, the cache and the origin get, unseen by the visitor. Every matching rule applies; where two disagree, the later one wins.",
  changesUrl: true,
  precedesInspection: true,
  actions: [
    action("rewrite", {
      action_parameters: z.strictObject({
        uri,
        headers: unsupported("headers are edited in the phase http_request_late_transform"),
      }),
    }),
  ],
  templates: [
    {
      description: "Serve a section from another folder",
      expression: 'starts_with(http.request.uri.path, "/docs/")',
      action: "rewrite",
      action_parameters: {
        uri: {
          path: {
            expression: 'wildcard_replace(http.request.uri.path, "/docs/*", "/manual/${1}")',
          },
        },
      },
    },
    {
      description: "Serve a single-page app at all its paths",
      expression:
        'starts_with(http.request.uri.path, "/app/") and http.request.uri.path.extension eq ""',
      action: "rewrite",
      action_parameters: { uri: { path: { value: "/app/index.html" } } },
    },
  ],
  compile({ action_parameters: { uri } }, compiler) {
    const compile = (part: "path" | "query") =>
      uri[part] && compiler.either(uri[part], ["action_parameters", "uri", part]).evaluate;
    return { path: compile("path"), query: compile("query") };
  },
});
