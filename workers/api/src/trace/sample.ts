import { parseIp, type RequestFacts } from "@selvedge/rules";
import { z } from "zod";
import { ApiError } from "../http/index.ts";

const fields = z.record(z.string(), z.string());

/** Cloudflare's description of a request. What Selvedge has no use for is ignored. */
export const sampleSchema = z.object({
  url: z.url({ protocol: /^https?$/, error: "Expected a URL such as https://example.com/page" }),
  method: z.string().toUpperCase().default("GET"),
  protocol: z.string().default("HTTP/1.1"),
  headers: fields.default({}),
  cookies: fields.default({}),
  body: z
    .object({ plain_text: z.string(), base64: z.base64(), json: z.unknown() })
    .partial()
    .optional(),
  context: z
    .object({
      ip: z.string().trim().refine(parseIp, "Not an IP address").default("192.0.2.1"),
      skip_challenge: z.boolean().default(false),
      geoloc: z
        .object({
          iso_code: z.string().toUpperCase(),
          continent: z.string().toUpperCase(),
          city: z.string(),
        })
        .partial()
        .default({}),
    })
    .prefault({}),
  response: z
    .strictObject({
      status_code: z.int().min(200).max(599).default(200),
      headers: fields.default({}),
    })
    .prefault({})
    .describe("What to suppose that the origin answers, for the TTL and the response phases"),
});

export type Sample = z.infer<typeof sampleSchema>;

/** The messages are only read, never sent. */
export function exchangeOf(sample: Sample) {
  const { method, body, context } = sample;
  try {
    const headers = new Headers(sample.headers);
    const cookies = Object.entries(sample.cookies).map((pair) => pair.join("="));
    if (cookies.length > 0)
      headers.set("cookie", [headers.get("cookie") ?? [], cookies].flat().join("; "));
    if (body?.json !== undefined && !headers.has("content-type")) {
      headers.set("content-type", "application/json");
    }
    const content = body?.base64
      ? Uint8Array.fromBase64(body.base64)
      : (body?.plain_text ?? JSON.stringify(body?.json));
    const request = new Request(sample.url, { method, headers, body: content || undefined });
    const facts: RequestFacts = {
      method,
      url: new URL(sample.url),
      headers: request.headers,
      ip: context.ip,
      time: Date.now(),
      rayId: "00000000-0000-0000-0000-000000000000",
      httpVersion: sample.protocol,
      country: context.geoloc.iso_code,
      continent: context.geoloc.continent,
      city: context.geoloc.city,
    };
    const response = {
      status: sample.response.status_code,
      statusText: "",
      headers: new Headers(sample.response.headers),
    };
    return { request, facts, response };
  } catch (error) {
    throw new ApiError(400, `Not a valid request: ${(error as TypeError).message}`);
  }
}
