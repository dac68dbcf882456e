import { type Config, perUserUpstreams, userSecret } from "@selvedge/config";
import { SCRIPT_HEADER } from "@selvedge/contract/agents";
import { allows, type Principal, type Scope } from "@selvedge/contract/scopes";
import { z } from "zod";
import { ApiError, type Feature, operation } from "../http/index.ts";
import { zoneOf } from "../zone/client.ts";

const upstream = z.string().describe("api.<name> or mcp.<name>");
const entry = z.object({ upstream, connected: z.boolean() });

/** The upstreams on which the caller acts with a credential of their own. */
function targetsOf(principal: Principal, config: Config): string[] {
  const all = [...perUserUpstreams(config).keys()];
  return all.filter((target) => allows(principal.scopes, `${target}:read` as Scope));
}

function checkTarget(target: string, principal: Principal, config: Config): void {
  const known = targetsOf(principal, config);
  if (known.includes(target)) return;
  throw new ApiError(404, `You can have a credential for: ${known.join(", ") || "nothing"}`);
}

const list = operation({
  id: "credentials-list",
  method: "GET",
  path: "/user/credentials",
  summary: "List the upstream APIs on which the caller has a credential of their own",
  scope: null,
  result: z.array(entry),
  handle: ({ principal, config, env }) =>
    Promise.all(
      targetsOf(principal, config).map(async (target) => ({
        upstream: target,
        connected: (await zoneOf(env).readCredential(principal.id, target)) !== null,
      })),
    ),
});

const save = operation({
  id: "credentials-save",
  method: "PUT",
  path: "/user/credentials/{upstream}",
  summary: "Save the caller's own credential for an upstream API",
  description: "It is stored encrypted, and never shown again. A script cannot call this.",
  scope: null,
  params: z.object({ upstream }),
  body: z.strictObject({ value: userSecret.describe("For basic authentication, user:password") }),
  result: entry,
  async handle({ params, body, principal, config, request, env }) {
    if (request.headers.has(SCRIPT_HEADER)) throw new ApiError(403, "A script holds no secrets");
    checkTarget(params.upstream, principal, config);
    const connected = await zoneOf(env).saveCredential(principal.id, params.upstream, body);
    return { ...params, connected };
  },
});

const forget = operation({
  id: "credentials-delete",
  method: "DELETE",
  path: "/user/credentials/{upstream}",
  summary: "Forget the caller's own credential for an upstream API, to connect it again",
  description: "The next request to that upstream gives a link at which the user can connect anew.",
  scope: null,
  params: z.object({ upstream }),
  result: entry,
  async handle({ params, principal, config, env }) {
    checkTarget(params.upstream, principal, config);
    await zoneOf(env).saveCredential(principal.id, params.upstream, null);
    return { ...params, connected: false };
  },
});

export const credentials: Feature = { name: "Credentials", operations: [list, save, forget] };
