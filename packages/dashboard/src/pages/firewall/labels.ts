import type { Rule } from "@selvedge/rules";
import { COLORS, type Tone } from "../../kit/index.ts";

export const ACTIONS: Record<Rule["action"], { label: string; tone: Tone; color: string }> = {
  block: { label: "Block", tone: "bad", color: COLORS.red },
  managed_challenge: { label: "Managed challenge", tone: "info", color: COLORS.indigo },
  js_challenge: { label: "JS challenge", tone: "info", color: COLORS.indigo },
  challenge: { label: "Interactive challenge", tone: "info", color: COLORS.indigo },
  log: { label: "Log", tone: "warn", color: COLORS.amber },
  skip: { label: "Skip", tone: "good", color: COLORS.green },
  set_cache_settings: { label: "Cache settings", tone: "info", color: COLORS.indigo },
  redirect: { label: "Redirect", tone: "info", color: COLORS.indigo },
  rewrite: { label: "Rewrite", tone: "info", color: COLORS.indigo },
  route: { label: "Route", tone: "info", color: COLORS.indigo },
  set_config: { label: "Settings", tone: "info", color: COLORS.indigo },
  serve_error: { label: "Error page", tone: "info", color: COLORS.indigo },
  serve_maintenance: { label: "Maintenance", tone: "warn", color: COLORS.amber },
};

const SOURCES: Record<string, string> = {
  firewallCustom: "Firewall rule",
  firewallManaged: "Attack log",
  ratelimit: "Rate limit",
  hashList: "Hash list",
};

export const sourceLabel = (source: string) => SOURCES[source] ?? source;
