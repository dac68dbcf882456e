import { asArray, asObject, asText, type JsonObject } from "@selvedge/openapi-index";
import type { ApiOptions, Variable } from "../options.ts";

export const CLOUDFLARE_SPEC_URL =
  "https://raw.githubusercontent.com/cloudflare/api-schemas/main/openapi.json";

/** Options for Cloudflare's API. An id that is not given is discovered, if the token sees one. */
export function cloudflarePreset(ids: { accountId?: string; zoneId?: string } = {}) {
  return {
    graphqlPath: "/graphql",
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

/** Cloudflare's published document leaves out GraphQL Analytics. This puts it in. */
export function withCloudflareGraphql(document: unknown): JsonObject {
  const root = asObject(document);
  return { ...root, paths: { "/graphql": { post: GRAPHQL_OPERATION }, ...asObject(root.paths) } };
}
