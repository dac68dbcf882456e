import {
  type ApiOptions,
  type Credential,
  cloudflarePreset,
  type UpstreamOptions,
} from "@selvedge/codemode";
import {
  type ApiConfig,
  configOf,
  isLocal,
  readSecret,
  type UpstreamConfig,
} from "@selvedge/config";
import { SCRIPT_HEADER } from "@selvedge/contract/agents";
import { API_BASE_PATH } from "@selvedge/contract/api";
import { specFile } from "@selvedge/contract/sandbox";
import type { Agent } from "./agent.ts";
import { CompiledFile } from "./compiled-file.ts";
import { userCredential } from "./connect/credential.ts";
import type { Env } from "./env.ts";

const NOT_FOR_SCRIPTS = [
  // The API refuses these to scripts by itself. This keeps them out of searches.
  "* /approvals*",
  "PUT /user/credentials/*",
  // It does what POST does, and so would be a way round an owner's pattern for that.
  "DELETE */purge_cache",
];

/** Selvedge's own API, called as the agent, so that it can do what its token can and no more. */
export function ownApi(env: Env): ApiOptions<Agent> {
  const { deny = [], approve } = configOf(env).codemode.edge;
  return {
    spec: async () => JSON.parse(await env.API.openapi()),
    baseUrl: `https://selvedge.invalid${API_BASE_PATH}`,
    about: "this site's cache, firewall, images, analytics and tokens",
    ownScopes: true,
    headers: { [SCRIPT_HEADER]: "1" },
    deny: [...NOT_FOR_SCRIPTS, ...deny],
    approve,
    variables: {
      zoneId: async () => (await env.API.identity()).zoneId,
      accountId: async () => (await env.API.identity()).accountId,
    },
    // RPC cannot carry an abort signal.
    fetch: (request, { api, principal }) =>
      api.fetchAs(principal, new Request(request, { signal: null })),
  };
}

export function configuredApi(name: string, api: ApiConfig, env: Env): ApiOptions<Agent> {
  const archive = new CompiledFile(env, specFile(name), api.spec ?? "");
  const ids = {
    ...(api.account_id && { accountId: api.account_id }),
    ...(api.zone_id && { zoneId: api.zone_id }),
  };
  return {
    ...upstreamOptions(`api.${name}`, api, env),
    ...(api.preset ? cloudflarePreset(ids) : { variables: ids }),
    ...(api.graphql_path && { graphqlPath: api.graphql_path }),
    about: api.about,
    // Cloudflare's own cache lies behind `fetch`, and could give one user's answer to another.
    ...(!isLocal(env) && { fetch: (request: Request) => fetch(request, { cache: "no-store" }) }),
    reads: api.reads,
    baseUrl: api.base_url,
    otherServers: api.other_servers,
    spec: () => archive.read(),
    specVersion: () => archive.version(),
  };
}

export function upstreamOptions(
  target: string,
  upstream: UpstreamConfig & Pick<UpstreamOptions, "deny" | "approve">,
  env: Env,
): UpstreamOptions<Agent> {
  const { headers, read_only: readOnly, deny, approve } = upstream;
  const options = { headers, readOnly, deny, approve };
  return upstream.user_credential || upstream.oauth
    ? { ...options, userCredential: (agent) => userCredential(env, agent, target, upstream) }
    : { ...options, credential: credentialOf(upstream, env) };
}

function credentialOf(upstream: UpstreamConfig, env: Env): (() => Credential) | undefined {
  const secret = (name: string) => {
    const value = readSecret(env, name)?.trim();
    if (!value) throw new Error(`The environment variable ${name}, a credential, is not set`);
    return value;
  };
  const { bearer_env, header, query, basic } = upstream;
  if (bearer_env) return () => ({ type: "bearer", token: secret(bearer_env) });
  if (header) return () => ({ type: "header", name: header.name, value: secret(header.value_env) });
  if (query) return () => ({ type: "query", name: query.name, value: secret(query.value_env) });
  if (!basic) return undefined;
  return () => ({
    type: "basic",
    username: basic.username_env ? secret(basic.username_env) : (basic.username ?? ""),
    password: basic.password_env ? secret(basic.password_env) : "",
  });
}
