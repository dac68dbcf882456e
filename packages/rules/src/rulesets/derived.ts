import { z } from "zod";
import type { Phase } from "../phases/index.ts";

/** A rule that a setting or a Page Rule stands for. It is parsed and compiled like any other. */
export interface DerivedRule {
  readonly phase: Phase;
  readonly rule: object;
}

export const securityHeaderSchema = z.strictObject({
  strict_transport_security: z
    .strictObject({
      enabled: z.boolean().default(false),
      max_age: z.int().min(0).max(63_072_000).optional().describe("Seconds; 0 ends HSTS"),
      include_subdomains: z.boolean().default(false),
      preload: z.boolean().default(false),
      nosniff: z.boolean().default(false).describe("Also send X-Content-Type-Options: nosniff"),
    })
    .refine(({ enabled, max_age }) => !enabled || max_age !== undefined, {
      path: ["max_age"],
      message: "Required, in seconds",
    }),
});

export type SecurityHeader = z.infer<typeof securityHeaderSchema>;

/** After a 301 a client may repeat a POST as a GET, so other methods get a 307. */
export function httpsRedirects(): DerivedRule[] {
  const target_url = { expression: 'concat("https://", http.host, raw.http.request.uri)' };
  const redirect = (expression: string, status_code: number): DerivedRule => ({
    phase: "http_request_dynamic_redirect",
    rule: {
      expression,
      action: "redirect",
      action_parameters: { from_value: { target_url, status_code } },
    },
  });
  return [
    redirect('not ssl and http.request.method in {"GET" "HEAD"}', 301),
    redirect("not ssl", 307),
  ];
}

export function securityHeaders({
  strict_transport_security: hsts,
}: SecurityHeader): DerivedRule[] {
  const set = (expression: string, name: string, value: string): DerivedRule => ({
    phase: "http_response_headers_transform",
    rule: {
      expression,
      action: "rewrite",
      action_parameters: { headers: { [name]: { operation: "set", value } } },
    },
  });
  const policy = [
    `max-age=${hsts.max_age}`,
    ...(hsts.include_subdomains ? ["includeSubDomains"] : []),
    ...(hsts.preload ? ["preload"] : []),
  ];
  return [
    // RFC 6797 forbids the header over plain HTTP.
    ...(hsts.enabled ? [set("ssl", "Strict-Transport-Security", policy.join("; "))] : []),
    ...(hsts.nosniff ? [set("true", "X-Content-Type-Options", "nosniff")] : []),
  ];
}
