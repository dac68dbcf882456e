import { OAUTH_PATH } from "@selvedge/contract/agents";
import { sha256 } from "@selvedge/platform/sha256";
import { type Agent, storageOf } from "../agent.ts";
import type { Env } from "../env.ts";

export const CONNECT_PATH = `${OAUTH_PATH}/connect`;
export const LINK_SECONDS = 900;

/** Leave to set one holder's credential for one upstream. */
export interface Invitation {
  holder: string;
  /** Of the token or grant. */
  name: string;
  target: string;
}

const keyOf = async (ticket: string) => `connect ${await sha256(ticket)}`;
const holderOf = (ticket: string) => ticket.split(".")[0] ?? "";

/** A page at which the agent's user gives their credential, which so never passes through the agent. */
export async function issueLink({ principal, storage, origin }: Agent, target: string) {
  const invitation: Invitation = { holder: principal.id, name: principal.name, target };
  const ticket = `${principal.id}.${crypto.randomUUID()}`;
  await storage.swap(
    "signal",
    await keyOf(ticket),
    JSON.stringify(invitation),
    LINK_SECONDS * 1000,
  );
  return `${origin}${CONNECT_PATH}?ticket=${ticket}`;
}

export async function readInvitation(env: Env, ticket: string): Promise<Invitation | null> {
  return JSON.parse(
    (await storageOf(env, holderOf(ticket)).get("signal", await keyOf(ticket))) ?? "null",
  );
}

export async function spendTicket(env: Env, ticket: string): Promise<void> {
  await storageOf(env, holderOf(ticket)).swap("signal", await keyOf(ticket), null, 0);
}
