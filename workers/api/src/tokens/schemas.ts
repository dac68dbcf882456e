import { AREAS, isScope, type Scope } from "@selvedge/contract/scopes";
import { z } from "zod";
import { type StoredToken, statusOf } from "./table.ts";

const MAX_SCOPES = 100;
const SCOPE_FORM = `<area>:read or <area>:write, where <area> is ${Object.keys(AREAS).join(", ")}, api.<name>, mcp.<name> or *`;

const scope = z
  .string()
  .refine(isScope, `expected ${SCOPE_FORM}`)
  .transform((text) => text as Scope);

const time = z.iso
  .datetime({ offset: true, error: "expected a time such as 2030-01-31T12:00:00Z" })
  .transform((text) => Date.parse(text));

const policy = z.object({
  effect: z.literal("allow", 'only "allow" is supported: leave out what a token may not do'),
  permission_groups: z.array(z.object({ id: scope.describe("A scope") })).max(MAX_SCOPES),
  resources: z.record(z.string(), z.unknown()).optional().describe("Ignored: there is one zone"),
});

export const newToken = z
  .strictObject({
    name: z.string().trim().min(1).max(120),
    scopes: z.array(scope).max(MAX_SCOPES).optional().describe(`Each is ${SCOPE_FORM}`),
    policies: z.array(policy).max(MAX_SCOPES).optional().describe("Cloudflare's form of `scopes`"),
    expires_on: time.nullish(),
    not_before: time.nullish(),
    idempotency_key: z
      .string()
      .min(16)
      .max(120)
      .optional()
      .describe("Random. A retry with it replaces the token whose reply was lost"),
  })
  .transform(({ scopes = [], policies = [], ...rest }) => {
    const granted = policies.flatMap((each) => each.permission_groups.map(({ id }) => id));
    return { ...rest, scopes: [...new Set([...scopes, ...granted])] };
  })
  .refine(({ scopes }) => scopes.length > 0 && scopes.length <= MAX_SCOPES, {
    path: ["scopes"],
    error: `give 1 to ${MAX_SCOPES} scopes, such as ["cache:write", "analytics:read"]`,
  });

export const token = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(["active", "disabled", "expired"]).describe("Disabled until `not_before`"),
  scopes: z.array(z.string()),
  policies: z.array(
    z.object({
      effect: z.literal("allow"),
      permission_groups: z.array(z.object({ id: z.string() })),
    }),
  ),
  made_by: z.string().describe('The id of the token or grant that it ends with, or "admin"'),
  issued_on: z.iso.datetime(),
  not_before: z.iso.datetime().nullable(),
  expires_on: z.iso.datetime().nullable(),
  last_used_on: z.iso.datetime().nullable(),
});

export function isoTime(ms: number | null | undefined): string | null {
  return typeof ms === "number" ? new Date(ms).toISOString() : null;
}

export function describeToken(stored: StoredToken): z.output<typeof token> {
  const { id, name, scopes } = stored;
  return {
    id,
    name,
    status: statusOf(stored, Date.now()),
    scopes,
    policies: [{ effect: "allow", permission_groups: scopes.map((each) => ({ id: each })) }],
    made_by: stored.madeBy,
    issued_on: new Date(stored.issuedAt).toISOString(),
    not_before: isoTime(stored.notBefore),
    expires_on: isoTime(stored.expiresAt),
    last_used_on: isoTime(stored.lastUsedAt),
  };
}
