import { z } from "zod";
import { httpUrl } from "../fields.ts";

const path = z.string().min(1);

const tls = z
  .strictObject({
    acme_email: z.email().optional(),
    acme_directory: httpUrl.optional(),
    acme_ca: path.optional(),
    certificate: path.optional(),
    key: path.optional(),
    http_port: z.int().min(0).max(65_535).optional(),
  })
  .refine(
    ({ acme_email, acme_directory, acme_ca, certificate, key }) =>
      acme_email ? !certificate && !key : certificate && key && !acme_directory && !acme_ca,
    "expected either acme_email, or both certificate and key",
  );

const accessLog = z.strictObject({
  format: z.enum(["json", "combined"]).default("json"),
  path: path.optional(),
});

export type TlsConfig = z.output<typeof tls>;

/** What `selvedge start` runs around the Workers. */
export const serverKeys = {
  gateways: z.int().min(1).max(64).optional(),
  body_idle_seconds: z.number().min(1).max(3_600).default(60),
  tls: tls.optional(),
  access_log: z
    .union([z.boolean(), accessLog], {
      error: 'expected true, false, or a table with format = "json" or "combined", and path',
    })
    .default(false),
};
