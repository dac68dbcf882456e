import { rulebook } from "@selvedge/contract/firewall";
import { Refusal, type Rulebook, rulesetSchema, rulesetSummarySchema } from "@selvedge/rules";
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
  findRuleset,
  noContent,
  notFound,
  RULESET,
  write,
} from "./store.ts";

const byVersion = z.object({ ruleset_version: z.string() });

function versionsOf(book: Rulebook, address: Address) {
  const current = findRuleset(book, address);
  return [current, ...book.history.filter(({ id }) => id === current.id)];
}

function findVersion(book: Rulebook, params: Address & z.infer<typeof byVersion>) {
  const wanted = params.ruleset_version;
  const found = versionsOf(book, params).find(({ version }) => version === wanted);
  return found ?? notFound(`Version ${wanted} of this ruleset is not kept`);
}

function readOperations(name: string, noun: string, path: string, address: z.ZodType<Address>) {
  return [
    operation({
      id: `${name}-versions-list`,
      method: "GET",
      path: `${path}/versions`,
      summary: `List the kept versions of ${noun}, newest first`,
      scope: "firewall:read",
      params: address,
      result: z.array(rulesetSummarySchema),
      handle: async ({ env, params }) =>
        versionsOf(await readDocument(env, rulebook), params).map(summarize),
    }),
    operation({
      id: `${name}-versions-get`,
      method: "GET",
      path: `${path}/versions/{ruleset_version}`,
      summary: `Get an earlier version of ${noun}`,
      description: "To roll back, PUT it as the ruleset.",
      scope: "firewall:read",
      params: address.and(byVersion),
      result: rulesetSchema,
      handle: async ({ env, params }) => findVersion(await readDocument(env, rulebook), params),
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
    scope: "firewall:write",
    params: byId.extend(byVersion.shape),
    query: dryRunQuery,
    async handle(call) {
      await write(call, rulebook, (book) => {
        const doomed = findVersion(book, call.params);
        if (book.rulesets.includes(doomed)) {
          throw new Refusal("invalid", "This is the current version. Delete the ruleset instead");
        }
        return { ...book, history: book.history.filter((version) => version !== doomed) };
      });
      return noContent();
    },
  }),
];
