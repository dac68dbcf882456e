import assert from "node:assert/strict";
import { compareHits, request } from "../hit-cost.ts";
import { RULES } from "./rules.ts";

await compareHits({
  name: "scoring and 50 rules",
  prepareBare: (edge) => edge.api("PATCH", "Z/settings/attack_log_threshold", { value: 0 }),
  prepare: (edge) =>
    edge.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules: RULES }),
  async check(guarded, bare) {
    assert.equal(RULES.length, 50);
    for (const path of ["/a?q=%3Cscript%3Ealert(1)%3C/script%3E", "/a?action=purge-1"]) {
      assert.equal(await request(guarded, path), 403, "the first and the last rule must act");
      assert.notEqual(await request(bare, path), 403);
    }
  },
});
