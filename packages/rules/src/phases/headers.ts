import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import { escapeUnprintable } from "../request/parts.ts";
import type { RuleCompiler } from "./compiler.ts";
import { action, definePhase } from "./define.ts";

/** Headers in one rule, and characters in one value. Servers refuse much larger heads. */
export const MAX_HEADER_EDITS = 30;
export const MAX_HEADER_VALUE_LENGTH = 8192;

/** These frame or encode a message, so another value would garble it or the one after it. */
const FRAMING =
  /^(?:connection|keep-alive|proxy-connection|te|trailer|transfer-encoding|upgrade|expect|content-(?:length|encoding|range)|(?:x-)?selvedge-.*)$/;
/** The cache sets these itself, and relies on the origin's answer to them. */
const CACHE_OWNED =
  /^(?:accept-encoding|range|if-(?:range|match|none-match|modified-since|unmodified-since)|cdn-loop)$/;
const ABOUT_VISITOR = /^(?:cookie|forwarded|x-forwarded-(?:for|proto)|x-real-ip|true-client-ip)$/;
const OURS = /^(?:x-)?cf-/;
/** These differ for each request, and say nothing of who made it. */
const INCIDENTAL_FIELD = /^(?:cf\.random_seed|cf\.ray_id|http\.request\.timestamp\.)/;

const RESPONSE_TYPE = /http\.response\.headers\s*\[\s*"content-type"/i;

const edit = z
  .strictObject({
    operation: z.enum(["set", "add", "remove"]),
    value: z
      .string()
      .max(MAX_HEADER_VALUE_LENGTH)
      .regex(/^[\t -~]*$/, "A header's value is one line of ASCII text")
      .optional(),
    expression: z.string().optional().describe("Gives the value, such as to_string(ip.src)"),
  })
  .refine(
    ({ operation, value, expression }) =>
      Number(value !== undefined) + Number(expression !== undefined) ===
      Number(operation !== "remove"),
    "set and add take either value or expression; remove takes neither",
  );

const parameters = z.strictObject({
  headers: z
    .record(z.string(), edit)
    .refine((headers) => Object.keys(headers).length > 0, "Name a header")
    .refine(
      (headers) => Object.keys(headers).length <= MAX_HEADER_EDITS,
      `A rule edits at most ${MAX_HEADER_EDITS} headers`,
    )
    .describe("By the header's name"),
});

export interface HeaderEdit {
  /** In lower case. */
  readonly name: string;
  readonly operation: "set" | "add" | "remove";
  readonly value: string;
  /** Whether the value was worked out from what the visitor sent, or from who they are. */
  readonly isPersonal: boolean;
}

export function editHeaders(headers: Headers, edits: readonly HeaderEdit[]): void {
  for (const { name, operation, value } of edits) {
    if (operation === "set") headers.set(name, value);
    else if (operation === "remove") headers.delete(name);
    else if (value) headers.append(name, value);
  }
}

/** CGI-style servers read `_` as `-`, so a visitor's `X_User` would pass for a rule's `X-User`. */
export function editRequestHeaders(headers: Headers, edits: readonly HeaderEdit[]): void {
  if (edits.length === 0) return;
  const edited = new Set(edits.map(({ name }) => name.replaceAll("_", "-")));
  const exact = new Set(edits.map(({ name }) => name));
  for (const name of [...headers.keys()]) {
    if (!exact.has(name) && edited.has(name.replaceAll("_", "-"))) headers.delete(name);
  }
  editHeaders(headers, edits);
}

/** `objection` says why a header cannot be edited so, if it cannot. */
function compileEdits(
  { headers }: z.infer<typeof parameters>,
  compiler: RuleCompiler,
  objection: (name: string, removes: boolean) => string | false,
) {
  return Object.entries(headers).map(([given, { operation, ...text }]) => {
    const name = given.toLowerCase();
    const path = ["action_parameters", "headers", given];
    const reason = /^[\w!#$%&'*+.^`|~-]{1,256}$/.test(name)
      ? objection(name, operation === "remove")
      : "is not a header's name";
    if (reason) throw new Refusal("invalid", `${JSON.stringify(given)} ${reason}`, path);

    if (text.expression === undefined) {
      const fixed: HeaderEdit = { name, operation, value: text.value ?? "", isPersonal: false };
      return () => fixed;
    }
    const { evaluate, fields } = compiler.either(text, path);
    const isPersonal = [...fields].some((each) => !INCIDENTAL_FIELD.test(each));
    return (facts: Facts): HeaderEdit => {
      const value = (evaluate(facts) ?? "").split(" ").map(escapeUnprintable).join(" ");
      if (value && value.length <= MAX_HEADER_VALUE_LENGTH) {
        return { name, operation, value, isPersonal };
      }
      // With no value to set, the header must go: the visitor's own would pass for the rule's.
      return { name, operation: operation === "set" ? "remove" : "add", value: "", isPersonal };
    };
  });
}

function objectToRequestHeader(name: string, removes: boolean): string | false {
  if (name === "host") return "is set by host_header, in the phase http_request_origin";
  if (FRAMING.test(name) || CACHE_OWNED.test(name)) return "is managed by the proxy";
  return !removes && (OURS.test(name) || ABOUT_VISITOR.test(name)) && "can only be removed";
}

function objectToResponseHeader(name: string, removes: boolean): string | false {
  if (FRAMING.test(name)) return "is managed by the proxy";
  return !removes && OURS.test(name) && "can only be removed";
}

export const requestHeaderRules = definePhase({
  name: "http_request_late_transform",
  number: 6,
  area: "rules.transforms",
  title: "Request headers",
  noun: "request header rule",
  description:
    "Set or remove headers on the way to the origin. Every matching rule applies, in order. Requests that are edited differently share no cached response.",
  actions: [action("rewrite", { action_parameters: parameters })],
  templates: [
    {
      description: "Give each request an ID",
      expression: "true",
      action: "rewrite",
      action_parameters: {
        headers: { "X-Correlation-Id": { operation: "set", expression: "uuidv4(cf.random_seed)" } },
      },
    },
    {
      description: "Keep cookies from static files",
      expression: 'starts_with(http.request.uri.path, "/static/")',
      action: "rewrite",
      action_parameters: { headers: { Cookie: { operation: "remove" } } },
    },
  ],
  compile: (rule, compiler) => ({
    edits: compileEdits(rule.action_parameters, compiler, objectToRequestHeader),
    partitionsCache: true,
  }),
});

export const responseHeaderRules = definePhase({
  name: "http_response_headers_transform",
  number: 7,
  area: "rules.transforms",
  title: "Response headers",
  noun: "response header rule",
  description:
    "Set, add or remove headers on the way to the visitor, such as security headers or CORS. Every matching rule applies, in order, to cached responses too.",
  readsResponse: true,
  actions: [action("rewrite", { action_parameters: parameters })],
  templates: [
    {
      description: "Security headers",
      expression: "true",
      action: "rewrite",
      action_parameters: {
        headers: {
          "X-Content-Type-Options": { operation: "set", value: "nosniff" },
          "X-Frame-Options": { operation: "set", value: "SAMEORIGIN" },
          "Referrer-Policy": { operation: "set", value: "strict-origin-when-cross-origin" },
          "X-Powered-By": { operation: "remove" },
        },
      },
    },
    {
      description: "Let other sites load fonts (CORS)",
      expression: 'http.request.uri.path.extension in {"woff" "woff2"}',
      action: "rewrite",
      action_parameters: {
        headers: { "Access-Control-Allow-Origin": { operation: "set", value: "*" } },
      },
    },
  ],
  compile: (rule, compiler) => ({
    edits: compileEdits(rule.action_parameters, compiler, objectToResponseHeader),
    readsType: RESPONSE_TYPE.test(rule.expression),
    names304: /\b304\b/.test(rule.expression),
  }),
});
