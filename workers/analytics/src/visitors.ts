import { DurableObject } from "cloudflare:workers";
import { type EventBatch, markOf } from "@selvedge/analytics";
import { nearHome } from "@selvedge/config";
import { migrate } from "@selvedge/platform";
import { newId } from "@selvedge/platform/id";
import type { Env } from "./env.ts";

const SCHEMA = ["CREATE TABLE keys (key TEXT NOT NULL)"];

/** Keeps the key apart from the events, so that a copy of them tells nothing of any address. */
export class VisitorKey extends DurableObject<Env> {
  read(): string {
    const { sql } = this.ctx.storage;
    migrate(this.ctx.storage, SCHEMA);
    sql.exec("INSERT INTO keys SELECT ? WHERE NOT EXISTS (SELECT 1 FROM keys)", newId());
    return sql.exec<{ key: string }>("SELECT key FROM keys").one().key;
  }
}

const encoder = new TextEncoder();
let key: CryptoKey | undefined;

async function markFor(env: Env, address: string): Promise<number> {
  key ??= await crypto.subtle.importKey(
    "raw",
    encoder.encode(await env.VISITOR_KEY.getByName("key", nearHome(env)).read()),
    { name: "HMAC", hash: "SHA-256" },
    false,
    ["sign"],
  );
  const digest = await crypto.subtle.sign("HMAC", key, encoder.encode(address));
  return markOf(new DataView(digest).getInt32(0));
}

/** Gives each event that has an address its `visitorMark`. The address itself goes no further. */
export async function markVisitors(env: Env, { events }: EventBatch): Promise<void> {
  for (const [address, visits] of Map.groupBy(events, (event) => event.address)) {
    if (typeof address !== "string" || address === "") continue;
    const mark = await markFor(env, address);
    for (const event of visits) event.visitorMark = mark;
  }
}
