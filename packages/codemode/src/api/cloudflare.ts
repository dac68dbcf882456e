import { asArray, asObject, asText, isObject, type JsonObject } from "@selvedge/openapi-index";
import type { ApiOptions, Variable } from "../options.ts";

export const CLOUDFLARE_SPEC_URL =
  "https://raw.githubusercontent.com/cloudflare/api-schemas/main/openapi.json";

/** Options for Cloudflare's API. An id that is not given is discovered, if the token sees one. */
export function cloudflarePreset(ids: { accountId?: string; zoneId?: string } = {}) {
  return {
    graphqlPath: "/graphql",
    arguments: { account_id: "accountId" },
    variables: {
      accountId: ids.accountId ?? discover("/accounts", "account_id"),
      zoneId: ids.zoneId ?? discover("/zones", "zone_id"),
    },
  } satisfies Partial<ApiOptions>;
}

function discover(path: string, setting: string): Variable {
  return async (request) => {
    const found = asArray((await request({ path })).result).map(asObject);
    const [only] = found;
    if (only && found.length === 1) return asText(only.id);
    const choices = found.map(({ id, name }) => `${id} (${name})`).join(", ") || "none";
    throw new Error(`GET ${path} lists ${choices}. Write the id in the script, or set ${setting}.`);
  };
}

const GRAPHQL_OPERATION = {
  operationId: "graphql-analytics",
  summary: "Query GraphQL Analytics",
  description:
    "Traffic, requests, bandwidth, cache, firewall events and Workers metrics for zones and accounts, under `viewer`. Introspection lists the data sets.",
  tags: ["Analytics"],
  requestBody: {
    required: true,
    content: {
      "application/json": {
        schema: {
          type: "object",
          required: ["query"],
          properties: { query: { type: "string" }, variables: { type: "object" } },
        },
      },
    },
  },
  responses: {
    200: {
      description: "The GraphQL response",
      content: {
        "application/json": {
          schema: { properties: { data: { type: "object" }, errors: { type: "array" } } },
        },
      },
    },
  },
};

/**
 * Cloudflare's published document as its own MCP server shows it: with GraphQL Analytics, and with
 * each operation's product, such as "workers", among its tags.
 */
export function completeCloudflareDocument(document: unknown): JsonObject {
  const root = asObject(document);
  const paths = Object.entries(asObject(root.paths)).map(([path, item]) => {
    const product = /^\/(?:accounts|zones)\/\{\w+\}\/([^/]+)/.exec(path)?.[1];
    return [path, product ? withTag(asObject(item), product) : item];
  });
  return {
    ...root,
    paths: { "/graphql": { post: GRAPHQL_OPERATION }, ...Object.fromEntries(paths) },
  };
}

function withTag(item: JsonObject, tag: string): JsonObject {
  const members = Object.entries(item).map(([key, member]) => {
    if (!isObject(member)) return [key, member];
    return [key, { ...member, tags: [tag, ...asArray(member.tags)] }];
  });
  return Object.fromEntries(members);
}
