import type { Node } from "../node.ts";
import {
  always,
  code,
  count,
  requestDimensions,
  sampleInterval,
  text,
  total,
} from "./vocabulary.ts";

const events: Node = {
  name: "firewallEventsAdaptive",
  description: "Single firewall events",
  dataset: "firewall",
  dimensions: {
    ...requestDimensions,
    action: text("action"),
    source: text("source"),
    ruleId: text("ruleId"),
    description: text("description"),
    rayName: text("requestId"),
    edgeColoName: text("colo"),
    kind: always("firewall"),
    wafAttackScoreClass: text("attackClass"),
    wafSqliAttackScore: code("sqliScore", "uint8"),
    wafXssAttackScore: code("xssScore", "uint8"),
    wafRceAttackScore: code("rceScore", "uint8"),
  },
};

export const firewallNodes: Node[] = [
  events,
  ...["firewallEventsAdaptiveGroups", "firewallEventsAdaptiveByTimeGroups"].map((name) => ({
    ...events,
    name,
    description: "Firewall events, grouped by the dimensions that the query selects",
    aggregates: { count: total(count()), avg_sampleInterval: sampleInterval },
  })),
];
