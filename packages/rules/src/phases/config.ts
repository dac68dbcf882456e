import { z } from "zod";
import { action, definePhase } from "./define.ts";

/** Exported rules often turn off what Selvedge never does. That is accepted, and no more. */
const never = (feature: string) =>
  z.literal(false, `Not supported: Selvedge has no ${feature}`).optional().meta({ readOnly: true });
const always = z.literal(true).optional().meta({ readOnly: true });

const PAGE_REWRITES = ["responsive_images", "rocket_loader", "preload_lcp"] as const;

const parameters = z
  .strictObject(
    {
      polish: z.enum(["off", "lossless", "lossy", "webp"]).optional(),
      disable_rum: z.literal(true).optional().describe("Leave the Web Vitals beacon out"),
      responsive_images: z.boolean().optional(),
      rocket_loader: z.boolean().optional(),
      preload_lcp: z.boolean().optional(),
      cache_level: z.enum(["aggressive", "simplified", "basic"]).optional(),
      automatic_https_rewrites: never("Automatic HTTPS Rewrites"),
      bic: never("Browser Integrity Check"),
      email_obfuscation: never("Email Obfuscation"),
      fonts: never("Cloudflare Fonts"),
      hotlink_protection: never("Hotlink Protection"),
      mirage: never("Mirage"),
      opportunistic_encryption: never("Opportunistic Encryption"),
      server_side_excludes: never("Server Side Excludes"),
      sxg: never("Signed Exchanges"),
      disable_apps: always,
      disable_zaraz: always,
    },
    {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? `Not supported: the setting ${issue.keys.join(", ")}`
          : undefined,
    },
  )
  .refine((settings) => Object.keys(settings).length > 0, "Name a setting");

/** Values that stand in for the zone's settings, by each setting's ID. */
export type SettingOverrides = Readonly<Record<string, unknown>>;

export const configRules = definePhase({
  name: "http_config_settings",
  number: 9,
  area: "rules.config",
  title: "Configuration rules",
  noun: "configuration rule",
  description:
    "Change a setting for some requests only. Every matching rule applies; where two disagree, the later one wins.",
  actions: [action("set_config", { action_parameters: parameters })],
  templates: [
    {
      description: "Leave original photos as they are",
      expression: 'starts_with(http.request.uri.path, "/originals/")',
      action: "set_config",
      action_parameters: { polish: "off" },
    },
    {
      description: "No Web Vitals beacon in the admin area",
      expression: 'starts_with(http.request.uri.path, "/admin/")',
      action: "set_config",
      action_parameters: { disable_rum: true },
    },
  ],
  compile({ action_parameters: parameters }) {
    const { polish, disable_rum, cache_level } = parameters;
    const rewrites = PAGE_REWRITES.filter((id) => parameters[id] !== undefined);
    const settings: SettingOverrides = {
      ...Object.fromEntries(rewrites.map((id) => [id, parameters[id] ? "on" : "off"])),
      ...(polish && (polish === "webp" ? { polish: "lossy", webp: "on" } : { polish })),
      ...(disable_rum && { web_vitals: "off" }),
      ...(cache_level && { cache_level }),
    };
    return { settings, partitionsCache: cache_level !== undefined };
  },
});
