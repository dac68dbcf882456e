import { code, type Dataset, measure, text } from "../dataset.ts";
import { oneOf } from "../query.ts";
import { placeFields, requestFields } from "./common-fields.ts";

export const firewall = {
  name: "firewall",
  description: "Firewall events: each match of a rule, a rate limit or a hash list",
  fields: {
    action: text("What was done: block, managed_challenge, js_challenge, challenge, log or skip"),
    source: text("What matched: firewallCustom, firewallManaged, ratelimit or hashList"),
    ruleId: text("The rule's ID, or the hash list's name", 128),
    description: text("The rule's description", 256),
    requestId: text("The request's ID, as in the logs"),
    ...requestFields,
    ...placeFields,
    attackClass: text("attack, likely_attack, likely_clean or clean"),
    attackSource: text("Where the lowest score was found, such as query:q; never the value", 128),
    sqliScore: code("SQL injection score"),
    xssScore: code("Cross-site scripting score"),
    rceScore: code("Remote code execution score"),
    matchLabel: text("Label of the hash that matched", 256),
    matchDirection: text("Whether the matching image was an upload or a response"),
    matchDistance: measure("Distance to the hash that matched", 100),
  },
  metrics: {
    events: { fn: "count", description: "Events" },
    blocked: {
      fn: "count",
      where: oneOf("action", ["block"]),
      description: "Events that blocked a request",
    },
    challenged: {
      fn: "count",
      where: oneOf("action", ["managed_challenge", "js_challenge", "challenge"]),
      description: "Events that answered a request with a challenge",
    },
  },
} as const satisfies Dataset;
