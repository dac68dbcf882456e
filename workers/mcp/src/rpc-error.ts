const SERVER_ERROR = -32_000;

/** A refusal in the form that MCP clients show to their user. */
export function rpcError(status: number, message: string, headers?: HeadersInit): Response {
  const body = { jsonrpc: "2.0", id: null, error: { code: SERVER_ERROR, message } };
  return Response.json(body, { status, headers });
}
