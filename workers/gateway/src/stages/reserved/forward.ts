import { withClient } from "@selvedge/contract/client";
import { errorMessage, log } from "@selvedge/platform";
import type { Visit } from "../../visit.ts";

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

/** An error in the API's envelope. */
export function refusal(status: number, code: number, message: string): Response {
  return Response.json(
    { success: false, errors: [{ code, message }], messages: [], result: null },
    { status, headers: { "cache-control": "no-store" } },
  );
}
