import type { Phase, Rule, RuleInput } from "@selvedge/rules";

interface PhaseView {
  title: string;
  noun: string;
  description: string;
  empty: string;
  actions: Rule["action"][];
  /** What the editor starts from. */
  starter: RuleInput;
}

export const PHASES: Record<Phase, PhaseView> = {
  http_request_firewall_custom: {
    title: "Firewall rules",
    noun: "rule",
    description: "Run in order, until one blocks the request or skips the rest.",
    empty: "Without a rule, attacks are logged and nothing is blocked.",
    actions: ["block", "log", "skip"],
    starter: { action: "block", expression: "cf.waf.score le 20" },
  },
  http_ratelimit: {
    title: "Rate limits",
    noun: "rate limit",
    description: "A client over a limit gets 429, with the time to try again.",
    empty: "Limit sign-ins, searches, or whatever else costs your origin most.",
    actions: ["block", "log"],
    starter: {
      action: "block",
      expression: 'http.request.uri.path eq "/login"',
      ratelimit: {
        characteristics: ["ip.src"],
        period: 60,
        requests_per_period: 10,
        mitigation_timeout: 60,
      },
    },
  },
  http_request_cache_settings: {
    title: "Cache rules",
    noun: "cache rule",
    description: "Every matching rule applies. Where two disagree, the later one wins.",
    empty: "Cache more than static files, or keep a path out of the cache.",
    actions: ["set_cache_settings"],
    starter: {
      action: "set_cache_settings",
      expression: 'starts_with(http.request.uri.path, "/blog/")',
      action_parameters: { cache: true },
    },
  },
};
