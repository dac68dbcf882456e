import { cacheOverridesSchema } from "@selvedge/http-cache";
import { action, definePhase } from "./define.ts";

export const cacheRules = definePhase({
  name: "http_request_cache_settings",
  number: 3,
  area: "rules.cache",
  title: "Cache rules",
  noun: "cache rule",
  description:
    "Cache more than static files, or keep a path out of the cache. Every matching rule applies; where two disagree, the later one wins.",
  actions: [action("set_cache_settings", { action_parameters: cacheOverridesSchema })],
  templates: [
    {
      description: "Cache the blog",
      expression: 'starts_with(http.request.uri.path, "/blog/")',
      action: "set_cache_settings",
      action_parameters: { cache: true },
    },
    {
      description: "Never cache the admin area",
      expression: 'starts_with(http.request.uri.path, "/admin/")',
      action: "set_cache_settings",
      action_parameters: { cache: false },
    },
  ],
  compile: ({ action_parameters: { cache, edge_ttl, cache_key, confirm_public } }) => ({
    partitionsCache: Boolean(cache || edge_ttl || cache_key || confirm_public),
  }),
});
