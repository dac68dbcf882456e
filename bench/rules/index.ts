import assert from "node:assert/strict";
import { compareHits, request } from "../hit-cost.ts";
import { PAGE_RULES, RULESETS } from "./rules.ts";

await compareHits({
  name: "100 rules",
  async prepare({ api }) {
    for (const [phase, rules] of Object.entries(RULESETS)) {
      const { body } = await api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });
      assert.deepEqual(body.errors, []);
    }
    for (const pageRule of PAGE_RULES) {
      assert.deepEqual((await api("POST", "Z/pagerules", pageRule)).body.errors, []);
    }
  },
  async check(edge) {
    assert.equal([...Object.values(RULESETS).flat(), ...PAGE_RULES].length, 100);
    assert.equal(await request(edge, "/page-0"), 301, "the first rule must act");
    const { headers } = await fetch(edge.url, { method: "HEAD" });
    assert.equal(headers.get("x-frame-options"), "DENY", "the last rule must act");
  },
});
