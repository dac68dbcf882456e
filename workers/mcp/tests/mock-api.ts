import { buffer } from "node:stream/consumers";
import { startOrigin } from "@selvedge/testing";

export interface Seen {
  method: string;
  url: string;
  headers: Record<string, unknown>;
  body: Buffer;
}

const ok = { responses: { 200: { description: "OK" } } };

const DOCUMENT = {
  openapi: "3.0.3",
  servers: [{ url: "/v1" }],
  paths: {
    "/orders": {
      get: { summary: "List orders", ...ok },
      post: { summary: "Create an order", ...ok },
    },
    "/orders/{id}": { delete: { summary: "Cancel an order", ...ok } },
    "/graphql": { post: { summary: "Run GraphQL", ...ok } },
  },
};

const envelope = (result: unknown, more = {}) => ({ success: true, errors: [], result, ...more });

/** A shop in Cloudflare's style, on loopback. `/held` answers only once it is released. */
export async function startMockApi() {
  const seen: Seen[] = [];
  const held: (() => void)[] = [];
  const origin = await startOrigin(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const { pathname, searchParams } = new URL(url, "http://mock.invalid");
    const json = (body: unknown, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/openapi.json") return json(DOCUMENT);

    const body = await buffer(request);
    seen.push({ method, url, headers, body });
    const page = Number(searchParams.get("page") ?? 1);
    switch (pathname.replace(/^\/v1/, "")) {
      case "/orders":
      case "/zones":
        return json(
          envelope([{ id: `a${page}` }, { id: `b${page}` }], {
            result_info: { page, total_pages: 3 },
          }),
        );
      case "/orders/1":
        return response.writeHead(204).end();
      case "/accounts":
        return json(envelope([{ id: "the-account" }]));
      case "/graphql":
        return json({ data: { viewer: { visits: 7 } } });
      case "/soft":
        return json({ success: false, errors: [{ message: "Out of stock" }], result: null });
      case "/echo":
        return response.writeHead(200, { "content-type": "application/octet-stream" }).end(body);
      case "/count":
        return response
          .writeHead(200, { "content-type": "image/png", count: seen.length })
          .end("x");
      case "/held":
        return held.push(() => json("released"));
      default:
        return json({ message: "Not found" }, 404);
    }
  });
  return {
    ...origin,
    spec: `${origin.url}/openapi.json`,
    seen,
    release() {
      for (const answer of held.splice(0)) answer();
    },
  };
}
