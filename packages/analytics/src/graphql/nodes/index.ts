import type { Node } from "../node.ts";
import { firewallNodes } from "./firewall.ts";
import { healthChecks } from "./health-checks.ts";
import { requestNodes } from "./requests.ts";
import { totalNodes } from "./totals.ts";
import { always } from "./vocabulary.ts";

/** Every node. Each has the zone as a dimension, for queries of the whole account. */
export function nodesOf(zoneId: string): Node[] {
  return [...requestNodes, ...totalNodes, ...firewallNodes, healthChecks].map((node) => ({
    ...node,
    dimensions: { ...node.dimensions, zoneTag: always(zoneId) },
  }));
}
