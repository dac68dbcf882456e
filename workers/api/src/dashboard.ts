import { getMimeType } from "hono/utils/mime";
import type { Env } from "./env.ts";

const PAGES: Record<string, string> = { "/_edge/": "index.html", "/_edge/speed": "speed.html" };

export async function serveDashboard(request: Request, env: Env): Promise<Response> {
  const url = new URL(request.url);
  if (url.pathname === "/_edge") return Response.redirect(`${url.origin}/_edge/${url.search}`, 308);
  const file = PAGES[url.pathname] ?? /^\/_edge\/(assets\/[\w-][\w.-]*)$/.exec(url.pathname)?.[1];
  const asset = file ? await env.DASHBOARD.fetch(`https://assets.invalid/${file}`) : undefined;
  if (!file || !asset?.ok) return new Response("Not found\n", { status: 404 });
  return new Response(asset.body, {
    headers: {
      "content-type": getMimeType(file) ?? "application/octet-stream",
      "cache-control": "no-cache",
      "content-security-policy": "frame-ancestors 'none'",
      "cross-origin-opener-policy": "same-origin",
      "x-content-type-options": "nosniff",
    },
  });
}
