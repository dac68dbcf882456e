import type { Env } from "../env.ts";

/** No entry that is kept here lives longer. */
const LONGEST_MS = 30 * 86_400_000;
const DELETED = "";

interface Expiry {
  expirationTtl?: number;
  expiration?: number;
}

/**
 * The OAuth provider takes a KV namespace. But KV refuses a second write to a key within a second,
 * and may show another data centre a spent code for a minute. So tickets, grants and tokens are kept
 * in a Durable Object, over what version 1 left in KV. Clients stay there: each is written once,
 * and anyone can register one.
 */
export function withOAuthStore(env: Env): Env {
  const { API, OAUTH_KV: kv } = env;
  const isClient = (key: string) => key.startsWith("client:");
  const at = (key: string) => ({ space: "oauth/v2", holder: key, key: "" });

  const store = {
    async get(key: string, options?: "json" | { type: "json" }) {
      const value = (isClient(key) ? null : await API.readState(at(key))) ?? (await kv.get(key));
      if (value === null || value === DELETED) return null;
      return options ? JSON.parse(value) : value;
    },
    async put(key: string, value: string, expiry: Expiry = {}) {
      if (isClient(key)) return kv.put(key, value, expiry);
      await API.swapState(at(key), value, lifeOf(expiry));
    },
    async delete(key: string) {
      // When a client revokes its grant or replays a code, the provider has no hook but this.
      const grantId = /^grant:(\w+):/.exec(key)?.[1];
      if (grantId) await API.removeGrant(grantId);
      await API.swapState(at(key), DELETED, LONGEST_MS);
    },
    // It lists a user's other grants, and each of our users has one; and the tokens of a grant
    // that has ended, which no longer pass.
    list: async () => ({ keys: [], list_complete: true }),
  };
  return { ...env, OAUTH_KV: store as unknown as KVNamespace };
}

function lifeOf({ expirationTtl, expiration }: Expiry): number {
  if (expirationTtl) return expirationTtl * 1000;
  return expiration ? expiration * 1000 - Date.now() : LONGEST_MS;
}
