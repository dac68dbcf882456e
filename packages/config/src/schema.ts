import { z } from "zod";
import { headerName } from "./fields.ts";
import { alertsKeys } from "./sections/alerts.ts";
import { analyticsKeys } from "./sections/analytics.ts";
import { codemodeKeys } from "./sections/codemode.ts";
import { hashListsKeys } from "./sections/hash-lists.ts";
import { imagesKeys } from "./sections/images.ts";
import { originsKeys } from "./sections/origins.ts";
import { serverKeys } from "./sections/server.ts";
import { speedtestKeys } from "./sections/speedtest.ts";
import { REGIONS, tiersKeys } from "./sections/tiers.ts";

/** Requests are matched without the final dot that a zone file gives a name. */
const name = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((text) => text.replace(/\.+$/, ""))
  .regex(/^\p{ASCII}*$/u, { error: "expected the name's ASCII form, with xn--", abort: true });

const hostname = name.refine(
  (text) => URL.parse(`http://${text}`)?.hostname === text,
  "expected a host name, with no scheme, port or path",
);

const hostPattern = name.refine(
  (text) => hostname.safeParse(text.replace(/^\*\./, "")).success && !text.includes("*", 1),
  "expected a host name such as example.com or *.example.com, with no scheme, port or path",
);

/** `selvedge.toml`. Workers parse the result a second time, so no field may change its type. */
export const configSchema = z.strictObject({
  ...originsKeys,
  hosts: z.array(hostPattern).min(1).optional(),
  zone_name: hostname.optional(),
  host: z.string().min(1).default("127.0.0.1"),
  port: z.int().min(0).max(65_535).default(8787),
  data: z.string().min(1).optional(),
  cache_mb: z.int().min(1).default(2_048),
  cache_memory_mb: z.int().min(1).max(2_048).default(32),
  admin_hosts: z.array(hostname).min(1).optional(),
  client_ip_header: headerName.optional(),
  deploy: z
    .strictObject({
      domains: z.array(hostname).default([]),
      routes: z.array(z.strictObject({ pattern: z.string(), zone_name: hostname })).default([]),
      region: z.enum(REGIONS).optional(),
    })
    .prefault({}),
  ...serverKeys,
  ...codemodeKeys,
  ...imagesKeys,
  ...hashListsKeys,
  ...analyticsKeys,
  ...alertsKeys,
  ...speedtestKeys,
  ...tiersKeys,
});

export type Config = z.output<typeof configSchema>;
