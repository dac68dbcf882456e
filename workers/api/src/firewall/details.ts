import type { Row, Table } from "@selvedge/analytics";
import { DETAILS_HOURS } from "@selvedge/contract/firewall";
import { allows, type Principal } from "@selvedge/contract/scopes";
import type { Env } from "../env.ts";
import { operation, ZONE } from "../http/index.ts";

/** Adds `clientIp` and `excerpt` to firewall events, for a caller who may see them. */
export async function withDetails(env: Env, { scopes }: Principal, events: Table): Promise<Table> {
  if (!allows(scopes, "firewall:read")) return events;
  const idOf = (row: Row) => String(row.requestId);
  const details = await env.ANALYTICS.firewallDetails(events.rows.map(idOf));
  return {
    ...events,
    columns: [...events.columns, "clientIp", "excerpt"],
    rows: events.rows.map((row) => ({ ...row, clientIp: "", excerpt: "", ...details[idOf(row)] })),
  };
}

export const eraseDetails = operation({
  id: "waf-event-details-delete",
  method: "DELETE",
  path: `${ZONE}/waf/event_details`,
  summary: "Erase the addresses and excerpts of all firewall events",
  description: `They are otherwise kept for ${DETAILS_HOURS} hours. The events themselves stay.`,
  scope: "firewall:write",
  async handle({ env }) {
    await env.ANALYTICS.eraseFirewallDetails();
    return new Response(null, { status: 204 });
  },
});
