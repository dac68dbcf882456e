import { approvals } from "./agents/approvals.ts";
import { credentials } from "./agents/credentials.ts";
import { analytics } from "./analytics/index.ts";
import { audit } from "./audit/index.ts";
import { cache } from "./cache/index.ts";
import { firewall } from "./firewall/index.ts";
import { grants } from "./grants/index.ts";
import { hashLists } from "./hash-lists/index.ts";
import { type Feature, operation } from "./http/index.ts";
import { describeApi } from "./http/openapi.ts";
import { images } from "./images/index.ts";
import { lists } from "./lists/index.ts";
import { origins } from "./origins/index.ts";
import { rulesets } from "./rulesets/index.ts";
import { score } from "./score/index.ts";
import { settingsFeature } from "./settings/index.ts";
import { speed } from "./speed/index.ts";
import { tokens } from "./tokens/index.ts";
import { trace } from "./trace/index.ts";
import { zones } from "./zone/index.ts";

const areas = [
  zones,
  tokens,
  grants,
  audit,
  approvals,
  credentials,
  cache,
  origins,
  analytics,
  images,
  score,
  rulesets,
  trace,
  firewall,
  lists,
  hashLists,
  speed,
];

const getDocument = operation({
  id: "openapi-get",
  method: "GET",
  path: "/openapi.json",
  summary: "Get this OpenAPI document",
  scope: null,
  download: { "application/json": "OpenAPI 3.1" },
  handle: () => new Response(openapiJson(), { headers: { "content-type": "application/json" } }),
});

export const features: Feature[] = [
  ...areas,
  settingsFeature(areas.flatMap(({ settings = [] }) => settings)),
  { name: "OpenAPI", operations: [getDocument] },
];

let document: string | undefined;

export function openapiJson(): string {
  document ??= JSON.stringify(describeApi(features));
  return document;
}
