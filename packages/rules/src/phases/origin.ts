import { z } from "zod";
import { Refusal } from "../refusal.ts";
import { action, definePhase, unsupported } from "./define.ts";

const IN_CONFIG = "selvedge.toml alone gives an origin's address, under [origins.<name>]";

const parameters = z
  .strictObject({
    origin: z
      .strictObject({
        host: z
          .string()
          .min(1)
          .max(253)
          .optional()
          .describe("A name under [origins] in selvedge.toml"),
        port: unsupported(`a port override; ${IN_CONFIG}`),
      })
      .optional(),
    host_header: z
      .string()
      .regex(/^[\w.-]{1,253}(?::\d{1,5})?$/, "Expected a host name such as app.example.com")
      .refine((host) => URL.canParse(`http://${host}`), "Not a valid host or port")
      .optional()
      .describe("The Host that the origin gets"),
    sni: unsupported(`an SNI override; ${IN_CONFIG}`),
  })
  .refine((route) => route.origin?.host ?? route.host_header, "Give origin.host or host_header");

export const originRules = definePhase({
  name: "http_request_origin",
  number: 8,
  area: "rules.origin",
  title: "Origin rules",
  noun: "origin rule",
  description:
    "Route requests to another server or backend that selvedge.toml names, or change the Host that it gets. Every matching rule applies; where two disagree, the later one wins.",
  actions: [action("route", { action_parameters: parameters })],
  templates: [
    {
      description: "Send /api to another server",
      expression: 'starts_with(http.request.uri.path, "/api/")',
      action: "route",
      action_parameters: { origin: { host: "api" } },
    },
  ],
  compile: ({ action_parameters: { origin, host_header } }) => ({
    pool: origin?.host,
    host: host_header?.toLowerCase(),
  }),
  check({ action_parameters: { origin } }, { origins }) {
    if (origin?.host === undefined || origins.includes(origin.host)) return;
    const message = `selvedge.toml has no [origins.${origin.host}]; it names ${origins.join(", ")}`;
    throw new Refusal("invalid", message, ["action_parameters", "origin", "host"]);
  },
});
