import type { AuthRequest, ConsentDescription } from "@cloudflare/workers-oauth-provider";
import type { Principal } from "@selvedge/contract/scopes";
import { sha256 } from "@selvedge/platform/sha256";

export const TICKET_SECONDS = 600;

/**
 * A signed-in owner's pending decision. Its ticket appears only in the page that answered the
 * sign-in, and there is no cookie, so no other site has anything to forge a decision with.
 */
export interface Pending {
  owner: Principal;
  request: AuthRequest;
  client: ConsentDescription;
}

const keyOf = async (ticket: string) => `ticket/v1/${await sha256(ticket)}`;

export async function issueTicket(store: KVNamespace, pending: Pending): Promise<string> {
  const ticket = crypto.randomUUID();
  await store.put(await keyOf(ticket), JSON.stringify(pending), { expirationTtl: TICKET_SECONDS });
  return ticket;
}

export async function readTicket(store: KVNamespace, ticket: string): Promise<Pending | null> {
  return store.get(await keyOf(ticket), "json");
}

export async function spendTicket(store: KVNamespace, ticket: string): Promise<void> {
  await store.delete(await keyOf(ticket));
}
