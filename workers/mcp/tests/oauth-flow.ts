import { createHash, randomUUID } from "node:crypto";

export const REDIRECT = "http://127.0.0.1:1/callback";

/** The steps of the authorization code flow, one by one, so that a test can get each wrong. */
export function oauthFlow(edge) {
  const base = `${edge.url}/_edge/oauth`;
  const verifier = randomUUID() + randomUUID();
  const post = (url, form, headers) =>
    fetch(url, { method: "POST", body: new URLSearchParams(form), headers, redirect: "manual" });

  const flow = {
    clientId: "",
    register: (metadata = {}, headers = {}) =>
      fetch(`${base}/register`, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify({
          client_name: "Test app",
          redirect_uris: [REDIRECT],
          token_endpoint_auth_method: "none",
          ...metadata,
        }),
      }),
    authorizeUrl: (changes = {}) =>
      `${base}/authorize?${new URLSearchParams({
        response_type: "code",
        client_id: flow.clientId,
        redirect_uri: REDIRECT,
        code_challenge: createHash("sha256").update(verifier).digest("base64url"),
        code_challenge_method: "S256",
        resource: `${edge.url}/mcp`,
        state: "kept",
        ...changes,
      })}`,
    signIn: (token = edge.token, headers = {}) => post(flow.authorizeUrl(), { token }, headers),
    ticket: async (token) =>
      /name="ticket" value="([^"]+)"/.exec(await (await flow.signIn(token)).text())[1],
    decide: (form, headers) => post(`${base}/decision`, { decision: "allow", ...form }, headers),
    async code(access, token) {
      const reply = await flow.decide({ ticket: await flow.ticket(token), ...access });
      return new URL(reply.headers.get("location")).searchParams.get("code");
    },
    token: (form) => post(`${base}/token`, { client_id: flow.clientId, ...form }),
    exchange: (code, code_verifier = verifier) =>
      flow.token({ grant_type: "authorization_code", code, code_verifier, redirect_uri: REDIRECT }),
    refresh: (refresh_token, form) =>
      flow.token({ grant_type: "refresh_token", refresh_token, ...form }),
    /** The whole flow. `access` has "read" or "write" for each area. */
    grant: async (access, token) => (await flow.exchange(await flow.code(access, token))).json(),
  };
  return flow;
}
