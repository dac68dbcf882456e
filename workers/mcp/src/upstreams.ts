import {
  type ApiOptions,
  type Caller,
  type Credential,
  cloudflarePreset,
  type UpstreamOptions,
} from "@selvedge/codemode";
import { type ApiConfig, readSecret, type UpstreamConfig } from "@selvedge/config";
import { API_BASE_PATH } from "@selvedge/contract/api";
import { specFile } from "@selvedge/contract/sandbox";
import type { Principal } from "@selvedge/contract/scopes";
import type { Env } from "./env.ts";

export interface Agent extends Caller {
  principal: Principal;
}

/** Selvedge's own API, called as the agent, so that it can do what its token can and no more. */
export function ownApi(env: Env): ApiOptions<Agent> {
  return {
    spec: async () => JSON.parse(await env.API.openapi()),
    baseUrl: `https://selvedge.invalid${API_BASE_PATH}`,
    about: "this site's cache, firewall, images, analytics and tokens",
    ownScopes: true,
    variables: {
      zoneId: async () => (await env.API.identity()).zoneId,
      accountId: async () => (await env.API.identity()).accountId,
    },
    // RPC cannot carry an abort signal.
    fetch: (request, { principal }) =>
      env.API.fetchAs(principal, new Request(request, { signal: null })),
  };
}

export function configuredApi(name: string, api: ApiConfig, env: Env): ApiOptions<Agent> {
  const ids = {
    ...(api.account_id && { accountId: api.account_id }),
    ...(api.zone_id && { zoneId: api.zone_id }),
  };
  return {
    ...upstreamOptions(api, env),
    ...(api.preset ? cloudflarePreset(ids) : { variables: ids }),
    ...(api.graphql_path && { graphqlPath: api.graphql_path }),
    baseUrl: api.base_url,
    otherServers: api.other_servers,
    spec: () => readArchive(name, env),
  };
}

async function readArchive(name: string, env: Env): Promise<Uint8Array> {
  const { ok, body } = await env.SPECS.fetch(`https://specs.invalid/${specFile(name)}`);
  if (!ok || !body) throw new Error("it was not compiled. Start or deploy Selvedge again");
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).bytes();
}

export function upstreamOptions(upstream: UpstreamConfig, env: Env): UpstreamOptions {
  const { headers, read_only } = upstream;
  return { headers, readOnly: read_only, credential: credentialOf(upstream, env) };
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
