import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLFormattedError,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  getOperationAST,
  parse,
  separateOperations,
  validate,
} from "graphql";
import { type AnalyticsReader, DAY, MAX_ROWS, QueryError, SECOND } from "../index.ts";
import { Budget } from "./budget.ts";
import { checkExpansion, checkText, MAX_FIELDS } from "./limits.ts";
import type { Node } from "./node.ts";
import { nodesOf } from "./nodes/index.ts";
import { type NodeArguments, resolveEvents, resolveGroups } from "./resolve.ts";
import { createSchema } from "./schema.ts";
import { selectedBy } from "./selection.ts";
import { redeclareVariables } from "./variables.ts";

export interface GraphqlRequest {
  query: string;
  variables?: Record<string, unknown> | null | undefined;
  operationName?: string | null | undefined;
}

/** As Cloudflare answers: both keys are always there. */
export interface GraphqlResponse {
  data: Record<string, unknown> | null;
  errors: GraphQLFormattedError[] | null;
}

export interface GraphqlZone {
  id: string;
  accountId: string;
  retentionDays: number;
  reader: AnalyticsReader;
}

interface ZoneArguments {
  filter?: {
    zoneTag?: string | null;
    zoneTag_gt?: string | null;
    zoneTag_in?: string[] | null;
  } | null;
}

interface AccountArguments {
  filter?: { accountTag: string } | null;
}

function settingsOf(node: Node, retentionDays: number) {
  const dimensions = Object.keys(node.dimensions).map((name) =>
    node.aggregates ? `dimensions_${name}` : name,
  );
  const retention = (retentionDays * DAY) / SECOND;
  return {
    enabled: !node.isEmpty,
    availableFields: [...Object.keys(node.aggregates ?? {}), ...dimensions],
    maxDuration: retention,
    notOlderThan: retention,
    maxNumberOfFields: MAX_FIELDS,
    maxPageSize: MAX_ROWS,
  };
}

function rootValueOf(nodes: Node[], { id, accountId, retentionDays, reader }: GraphqlZone) {
  const budget = new Budget(reader);
  const resolvers = nodes.map((node) => [
    node.name,
    (args: NodeArguments, _: unknown, info: GraphQLResolveInfo) =>
      node.isEmpty
        ? []
        : (node.aggregates ? resolveGroups : resolveEvents)(node, args, selectedBy(info), budget),
  ]);
  const settings = Object.fromEntries(
    nodes.map((node) => [node.name, settingsOf(node, retentionDays)]),
  );
  // The account has this one zone, so both answer alike.
  const zone = { zoneTag: id, accountTag: accountId, settings, ...Object.fromEntries(resolvers) };
  const zones = ({ filter }: ZoneArguments) => {
    if ((filter?.zoneTag ?? id) !== id || !(filter?.zoneTag_in ?? [id]).includes(id)) {
      throw new QueryError(`No such zone. The zoneTag of this one is ${id}`);
    }
    return id > (filter?.zoneTag_gt ?? "") ? [zone] : [];
  };
  const accounts = ({ filter }: AccountArguments) => {
    if ((filter?.accountTag ?? accountId) === accountId) return [zone];
    throw new QueryError(`No such account. The accountTag of this one is ${accountId}`);
  };
  return { viewer: { zones, accounts } };
}

function operationOf({ query, operationName }: GraphqlRequest): DocumentNode {
  checkText(query);
  const document = parse(query);
  const operation = getOperationAST(document, operationName || undefined);
  const alone = operation && separateOperations(document)[operation.name?.value ?? ""];
  if (alone) return alone;
  throw new GraphQLError(
    operationName
      ? `The document has no operation named ${operationName}`
      : "The document must have one operation, or operationName must choose one",
  );
}

let schema: GraphQLSchema | undefined;

async function run(request: GraphqlRequest, zone: GraphqlZone): Promise<ExecutionResult> {
  const nodes = nodesOf(zone.id);
  // Built at first use, to keep it out of the Worker's start-up time.
  schema ??= createSchema(nodes);
  const { document, values } = redeclareVariables(
    schema,
    operationOf(request),
    request.variables ?? {},
  );
  checkExpansion(document);
  const errors = validate(schema, document);
  if (errors.length > 0) return { errors };
  return execute({ schema, document, variableValues: values, rootValue: rootValueOf(nodes, zone) });
}

/** Answers a GraphQL request. Faults of the query go in `errors`; a failure of the store is thrown. */
export async function answerGraphql(
  request: GraphqlRequest,
  zone: GraphqlZone,
): Promise<GraphqlResponse> {
  const { data, errors } = await run(request, zone).catch((error): ExecutionResult => {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  });
  for (const { originalError } of errors ?? []) {
    if (
      originalError &&
      !(originalError instanceof QueryError || originalError instanceof GraphQLError)
    )
      throw originalError;
  }
  return { data: data ?? null, errors: errors?.map((error) => error.toJSON()) ?? null };
}
