import { bodyText } from "@selvedge/attack-score";
import { expressionTestSchema, languageSchema } from "@selvedge/contract/firewall";
import {
  compileFilter,
  ExpressionError,
  Facts,
  FIELDS,
  FUNCTIONS,
  parseIp,
  type Value,
} from "@selvedge/rules";
import { z } from "zod";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { readLists } from "../lists/indexes.ts";
import { scorer } from "../score/scorer.ts";

const sampleSchema = z.strictObject({
  method: z.string().toUpperCase().default("GET"),
  url: z.string().default("/").describe("A URL, or a path on this site"),
  headers: z.record(z.string(), z.string()).default({}),
  body: z.string().optional(),
  ip: z.string().trim().refine(parseIp, "Not an IP address").default("192.0.2.1"),
  country: z.string().toUpperCase().optional(),
  continent: z.string().toUpperCase().optional(),
  region: z.string().optional(),
  city: z.string().optional(),
  asn: z.int().optional(),
});

type Sample = z.infer<typeof sampleSchema>;

/** The request is only read, never sent. */
function requestOf({ method, url, headers, body }: Sample, base: string): Request {
  try {
    // Joined as text, so that a path such as //admin is not taken for a host.
    const target = url.startsWith("/") ? new URL(base).origin + url : url;
    return new Request(new URL(target), { method, headers, body: body || undefined });
  } catch (error) {
    throw new ApiError(400, `body.request: ${(error as TypeError).message}`);
  }
}

async function factsOf(sample: Sample, base: string) {
  const request = requestOf(sample, base);
  const scores = await scorer().scoreRequest(request);
  const facts = new Facts({
    ...sample,
    url: new URL(request.url),
    headers: request.headers,
    time: Date.now(),
    scores,
    body: await bodyText(request),
  });
  return { facts, score: scores.score };
}

function toJson(value: Value): unknown {
  return value instanceof Map ? Object.fromEntries(value) : (value ?? null);
}

export const expressionOperations = [
  operation({
    id: "expressions-test",
    method: "POST",
    path: `${ZONE}/waf/test`,
    summary: "Check a rule's expression, and test it against a sample request",
    scope: "firewall:read",
    body: z.strictObject({ expression: z.string(), request: sampleSchema.prefault({}) }),
    result: expressionTestSchema,
    async handle({ env, request, body }) {
      const [list, { facts, score }] = await Promise.all([
        readLists(env, body.expression),
        factsOf(body.request, request.url),
      ]);
      try {
        const filter = compileFilter(body.expression, { list });
        const fields = Array.from(filter.fields, (name) => [
          name,
          name === "ip.src" ? body.request.ip : toJson(FIELDS.get(name)?.read(facts)),
        ]);
        const matches = filter.matches(facts);
        return { error: null, matches, score, fields: Object.fromEntries(fields) };
      } catch (error) {
        if (!(error instanceof ExpressionError)) throw error;
        const { message, reason, line, column, span } = error;
        return { error: { message, reason, line, column, span }, matches: null, score, fields: {} };
      }
    },
  }),
  operation({
    id: "expressions-language-get",
    method: "GET",
    path: `${ZONE}/waf/language`,
    summary: "List the fields and functions that a rule's expression can use",
    scope: "firewall:read",
    result: languageSchema,
    handle: () => ({
      fields: Array.from(FIELDS, ([name, { type }]) => ({ name, type })),
      functions: [...FUNCTIONS.keys()],
    }),
  }),
];
