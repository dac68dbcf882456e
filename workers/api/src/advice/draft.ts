import { allOf, type Gain, not, oneOf, type Row } from "@selvedge/analytics";
import type { CacheOverrides } from "@selvedge/http-cache";
import { MAX_EXPRESSION_LENGTH } from "@selvedge/rules";
import type { Fix } from "./fixes.ts";

/** In the preview. The rule has them all. */
const PATHS_NAMED = 10;
/** More than one expression can hold of real paths. */
const MAX_PATHS = 200;

/** What a rule stores is served only where it matches, so neither it nor its undo needs a purge. */
export interface Draft {
  covered: Gain[];
  /** What the rule does, for the one who decides on it. */
  preview: string;
  rule: { description: string; expression: string; action_parameters: CacheOverrides };
}

/** Visitors choose hosts and paths, so only those that need no escape go into an expression. */
export function canBeNamed({ host, path }: Row): boolean {
  return /^[\w.-]*\w$/.test(String(host)) && /^\/[\w./~@+%-]*$/.test(String(path));
}

/** The rule for as many of these paths as it can take, if any is worth one. */
export function draftOf(fix: Fix, gains: Gain[]): Draft | undefined {
  const { effect, caveat, only, parameters } = fix.ruleFor(gains.flatMap(({ rows }) => rows));
  const conditions = ["selvedge.guest", only].filter(Boolean);
  const expressionOf = (some: Gain[]) => [...conditions, pathsClause(some)].join(" and ");

  // Confirming doubles each trip that is left, which the saving has to pay for.
  const worthwhile = gains.filter(({ requests, trips }) => requests >= trips);
  const covered = worthwhile.slice(0, MAX_PATHS);
  while (covered.length > 0 && expressionOf(covered).length > MAX_EXPRESSION_LENGTH) covered.pop();
  if (covered.length === 0) return undefined;

  const paths = [...new Set(covered.map(({ path }) => path))];
  const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : "";
  const sentences = [
    `Add a cache rule that ${effect}, for visitors who are not signed in: ${paths.slice(0, PATHS_NAMED).join(", ")}${more}.`,
    "Each is shared only if a stranger gets the very same, which costs the origin one more request for each copy.",
    caveat,
  ];
  return {
    covered,
    preview: sentences.join(" "),
    rule: {
      description: `Advice: ${effect}`,
      expression: expressionOf(covered),
      action_parameters: { ...parameters, confirm_public: true },
    },
  };
}

function pathsClause(gains: Gain[]): string {
  const clauses = [...Map.groupBy(gains, ({ host }) => host)].map(([host, group]) => {
    const paths = group.map(({ path }) => `"${path}"`).join(" ");
    return `(http.host eq "${host}" and raw.http.request.uri.path in {${paths}})`;
  });
  return `(${clauses.join(" or ")})`;
}

/** What such a rule names. Its owner may have edited any part away. */
export function namedBy({ expression }: Pick<Draft["rule"], "expression">) {
  return {
    hosts: expression.match(/(?<=http\.host eq ")[^"]+/g) ?? [],
    paths: [...new Set(expression.match(/(?<=[{ ]")\/[^"]*(?="[ }])/g))],
  };
}

/** The recorded requests for its URLs. */
export function requestsOf(rule: Omit<Draft["rule"], "description">) {
  const { hosts, paths } = namedBy(rule);
  const among = (field: string, values: string[]) =>
    values.length > 0 ? oneOf(field, values) : undefined;
  return allOf(
    oneOf("method", ["GET"]),
    among("host", hosts),
    among("path", paths),
    rule.action_parameters.cache_key && not(oneOf("queryNames", [""])),
  );
}
