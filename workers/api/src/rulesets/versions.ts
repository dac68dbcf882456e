import { rulebook } from "@selvedge/contract/firewall";
import {
  Refusal,
  type Rulebook,
  type Ruleset,
  rulesetSchema,
  rulesetSummarySchema,
} from "@selvedge/rules";
import { z } from "zod";
import { operation } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import { summarize } from "./rulesets.ts";
import {
  type Address,
  byId,
  byPhase,
  dryRunQuery,
  ENTRY_POINT,
  noContent,
  notFound,
  phaseScopes,
  RULESET,
  readableRuleset,
  writableRuleset,
  write,
} from "./store.ts";

const byVersion = z.object({ ruleset_version: z.string() });

function versionsOf(book: Rulebook, current: Ruleset) {
  return [current, ...book.history.filter(({ id }) => id === current.id)];
}

function findVersion(book: Rulebook, current: Ruleset, wanted: string) {
  const found = versionsOf(book, current).find(({ version }) => version === wanted);
  return found ?? notFound(`Version ${wanted} of this ruleset is not kept`);
}

function readOperations(name: string, noun: string, path: string, address: z.ZodType<Address>) {
  return [
    operation({
      id: `${name}-versions-list`,
      method: "GET",
      path: `${path}/versions`,
      summary: `List the kept versions of ${noun}, newest first`,
      scope: phaseScopes("read"),
      params: address,
      result: z.array(rulesetSummarySchema),
      async handle(call) {
        const book = await readDocument(call.env, rulebook);
        return versionsOf(book, readableRuleset(book, call.params, call)).map(summarize);
      },
    }),
    operation({
      id: `${name}-versions-get`,
      method: "GET",
      path: `${path}/versions/{ruleset_version}`,
      summary: `Get an earlier version of ${noun}`,
      description: "To roll back, PUT it as the ruleset.",
      scope: phaseScopes("read"),
      params: address.and(byVersion),
      result: rulesetSchema,
      async handle(call) {
        const book = await readDocument(call.env, rulebook);
        const current = readableRuleset(book, call.params, call);
        return findVersion(book, current, call.params.ruleset_version);
      },
    }),
  ];
}

export const versionOperations = [
  ...readOperations("rulesets", "a ruleset", RULESET, byId),
  ...readOperations("entry-points", "a phase's entry point", ENTRY_POINT, byPhase),
  operation({
    id: "rulesets-versions-delete",
    method: "DELETE",
    path: `${RULESET}/versions/{ruleset_version}`,
    summary: "Delete an earlier version of a ruleset",
    scope: phaseScopes("write"),
    params: byId.extend(byVersion.shape),
    query: dryRunQuery,
    async handle(call) {
      await write(call, rulebook, (book) => {
        const current = writableRuleset(book, call.params, call);
        const doomed = findVersion(book, current, call.params.ruleset_version);
        if (doomed === current) {
          throw new Refusal("invalid", "This is the current version. Delete the ruleset instead");
        }
        return { ...book, history: book.history.filter((version) => version !== doomed) };
      });
      return noContent();
    },
  }),
];
