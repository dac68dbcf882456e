import { withClient } from "@selvedge/contract/client";
import { allows, type Scope } from "@selvedge/contract/scopes";
import { bearerToken, errorMessage, log } from "@selvedge/platform";
import type { Handler, Visit } from "../../visit.ts";

const SERVICE_UNAVAILABLE = 10_503;

/** Passes the request to another Worker, and answers 503 if that one is down. */
export async function forward(
  { request, client, env }: Visit,
  service: "API" | "MCP" | "SPEEDTEST",
): Promise<Response> {
  try {
    return await env[service].fetch(withClient(request, client));
  } catch (error) {
    const request_id = client.requestId;
    // A client that abandons its upload fails in the same way as a Worker that is down.
    const level = request.body ? "info" : "error";
    log(level, "service.failed", { request_id, service, error: errorMessage(error) });
    const response = refusal(503, SERVICE_UNAVAILABLE, `The ${service} Worker is not answering`);
    response.headers.set("retry-after", "1");
    response.headers.set("x-request-id", request_id);
    return response;
  }
}

/** A route that the gateway answers itself, to a token with this scope. */
export function withScope(scope: Scope, serve: Handler): Handler {
  return async (visit) => {
    const token = bearerToken(visit.request);
    const holder = token ? await visit.env.API.authenticate(token).catch(() => undefined) : null;
    if (holder === undefined) {
      return refusal(503, SERVICE_UNAVAILABLE, "The API Worker is not answering");
    }
    if (!holder) {
      const response = refusal(401, 10_000, "Send a valid token as Authorization: Bearer");
      response.headers.set("www-authenticate", "Bearer");
      return response;
    }
    if (allows(holder.scopes, scope)) return serve(visit);
    return refusal(403, 9109, `This needs the scope ${scope}`);
  };
}

/** An error in the API's envelope. */
export function refusal(status: number, code: number, message: string): Response {
  return Response.json(
    { success: false, errors: [{ code, message }], messages: [], result: null },
    { status, headers: { "cache-control": "no-store" } },
  );
}
