import { cacheOverridesSchema } from "@selvedge/http-cache";
import { Refusal } from "../refusal.ts";
import { action, definePhase } from "./define.ts";

/** No request has such a name, so pages that differ by the one that was meant would share a key. */
const MISTYPED = { cookie: /[\s,;=*]/, query_string: /^\s|\s$|[&=?]|,\s|\*./ };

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
  check({ action_parameters: { cache_key } }) {
    const { cookie, query_string: query } = cache_key?.custom_key ?? {};
    const lists = {
      cookie: [cookie?.include, cookie?.check_presence],
      query_string: [query?.include?.list],
    };
    for (const part of ["cookie", "query_string"] as const) {
      const name = lists[part].flat().find((each) => each && MISTYPED[part].test(each));
      if (name === undefined) continue;
      const message = `${JSON.stringify(name)} is not one exact name: give each on its own, with no spaces`;
      throw new Refusal("invalid", message, ["action_parameters", "cache_key", "custom_key", part]);
    }
  },
});
