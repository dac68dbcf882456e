import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { randomHash } from "./site.ts";

const CRASHES = 20;
/** Keeps the rules within a ruleset's limit over all the rounds. */
const RULES_PER_ROUND = 10;
const RULES = "Z/rulesets/phases/http_request_firewall_custom/entrypoint";
const SETTING = "Z/settings/browser_cache_ttl";

test("every acknowledged write outlives SIGKILL", async () => {
  const edge = await startSelvedge({ processes: ["matcher"] });
  onTestFinished(edge.stop);
  await edge.api("PUT", "Z/hash_lists/kept", {});
  const random = seededRandom(20);
  const acknowledged = { tokens: [], rules: [], settings: [], hashes: [] };
  let serial = 0;

  /** Each gives its request, and what to look for afterwards. */
  const WRITES = {
    tokens: (name) => [["POST", "/user/tokens", { name, scopes: ["zone:read"] }], name],
    rules: (name) => {
      const rule = {
        action: "block",
        description: name,
        expression: `http.request.uri.path eq "/${name}"`,
      };
      return [["POST", `${RULES}/rules`, rule], name];
    },
    settings: (name) => [["PATCH", SETTING, { value: Number(name) }], Number(name)],
    hashes: () => {
      const hash = randomHash(random);
      return [
        ["POST", "Z/hash_lists/kept/hashes", hash, { headers: { "content-type": "text/plain" } }],
        hash,
      ];
    },
  };

  async function write(kind, round) {
    const most = { rules: RULES_PER_ROUND, tokens: 45 }[kind] ?? Infinity;
    for (let done = 0; done < most && !round.over; done++) {
      const [request, trace] = WRITES[kind](String(++serial));
      const reply = await edge.api(...request).catch(() => undefined);
      if (reply?.status === 200) acknowledged[kind].push(trace);
      else expect(round.over, JSON.stringify(reply?.body)).toBe(true);
      if (done === 0) round.begun[kind].resolve();
    }
  }

  for (let crash = 0; crash < CRASHES; crash++) {
    const kinds = Object.keys(WRITES);
    const round = {
      over: false,
      begun: Object.fromEntries(kinds.map((kind) => [kind, Promise.withResolvers()])),
    };
    const writing = Promise.all(kinds.map((kind) => write(kind, round)));
    await Promise.race([writing, Promise.all(kinds.map((kind) => round.begun[kind].promise))]);
    await sleep(random() * 150);
    round.over = true;
    await edge.restart({ crash: true });
    await writing;

    const tokens = (await edge.api("GET", "/user/tokens?per_page=1000")).result;
    expect(tokens.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged.tokens));
    const { rules } = (await edge.api("GET", RULES)).result;
    expect(rules.map(({ description }) => description)).toEqual(
      expect.arrayContaining(acknowledged.rules),
    );
    expect((await fetch(`${edge.url}/${acknowledged.rules.at(-1)}`)).status).toBe(403);
    expect((await edge.api("GET", SETTING)).result.value).toBeGreaterThanOrEqual(
      acknowledged.settings.at(-1),
    );
    const exported = (await edge.api("GET", "Z/hash_lists/kept/hashes")).body;
    expect(acknowledged.hashes.filter((hash) => !exported.includes(hash))).toEqual([]);
  }
  console.log(
    Object.entries(acknowledged)
      .map(([kind, all]) => `${all.length} ${kind}`)
      .join(", "),
  );
});
