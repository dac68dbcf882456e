import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { type Signature, sign } from "../credential.ts";
import type { Ledger } from "../ledger.ts";
import { within } from "../timing.ts";

/** How long the end of a call waits for an upstream to drop its session. */
const GOODBYE_MS = 500;

/** Connects for as long as `ledger` is open: a Worker cannot keep a connection between requests. */
export async function connect(
  endpoint: string,
  signature: Signature,
  ledger: Ledger,
): Promise<Client> {
  const transport = new StreamableHTTPClientTransport(new URL(endpoint), {
    async fetch(input, init) {
      // Declines the standing stream for notifications, which nobody would be there to hear.
      if (init?.method === "GET" && !new Headers(init.headers).has("last-event-id")) {
        return new Response(null, { status: 405 });
      }
      const url = new URL(input);
      const headers = new Headers(init?.headers);
      sign(url, headers, signature);
      const response = await fetch(url, { ...init, headers, redirect: "manual" });
      return new Response(ledger.meter(response.body), response);
    },
  });
  const client = new Client(
    { name: "codemode", version: "1.0.0" },
    { versionNegotiation: { mode: "auto" } },
  );
  ledger.onClose(async () => {
    await within(GOODBYE_MS, transport.terminateSession(), () => {}).finally(() => client.close());
  });
  await client.connect(transport, { signal: ledger.signal, timeout: ledger.remainingMs });
  return client;
}
