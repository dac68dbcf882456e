import { createInterface } from "node:readline/promises";
import { UsageError } from "../errors.ts";
import type { Account } from "./account.ts";

interface Changeset {
  /** Names that have a DNS record. */
  conflicting: { hostname: string }[];
  /** Names that are already some Worker's. */
  updated: { id: string; hostname: string; modified: boolean }[];
}

/**
 * Makes these names the Worker's custom domains. That replaces their DNS records, which wrangler
 * does unasked when it has no terminal.
 */
export async function attachDomains(
  account: Account,
  script: string,
  domains: string[],
  mayReplace: boolean,
): Promise<void> {
  const path = `/workers/scripts/${script}/domains`;
  const origins = domains.map((hostname) => ({ hostname }));
  const { conflicting = [], updated = [] } =
    (await account.call<Changeset>("POST", `${path}/changeset?replace_state=true`, origins)) ?? {};

  const moved = updated.filter(({ modified }) => modified);
  const taken = conflicting.map(({ hostname }) => `${hostname} has a DNS record`);
  for (const { id, hostname } of moved) {
    const held = await account.call<{ service: string }>("GET", `/workers/domains/records/${id}`);
    if (held?.service !== script) taken.push(`${hostname} belongs to the Worker ${held?.service}`);
  }
  if (taken.length > 0 && !mayReplace && !(await agrees(`${taken.join("\n")}\nReplace?`))) {
    throw new UsageError(
      `${taken.join("\n")}\nNo domain was changed. To keep a record, use deploy.routes in place of deploy.domains. To replace it, deploy again with --replace-dns`,
    );
  }
  await account.call("PUT", `${path}/records`, {
    origins,
    override_scope: true,
    override_existing_origin: moved.length > 0,
    override_existing_dns_record: conflicting.length > 0,
  });
}

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface(process.stdin, process.stdout);
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
