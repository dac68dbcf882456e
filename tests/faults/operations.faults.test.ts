import { AREAS, allows } from "@selvedge/contract/scopes";
import { seededRandom, startSelvedge } from "@selvedge/testing";
import { afterAll, expect, test } from "vitest";
import { AWKWARD, sample, spoil } from "./generate.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 150);
const edge = await startSelvedge();
afterAll(edge.stop);

const { paths } = (await edge.api("GET", "/openapi.json")).body;
const operations = Object.entries(paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({
    ...operation,
    path,
    method: method.toUpperCase(),
  })),
);

/** The ids of things that exist, so that requests reach the handlers. Deleted ones are made again. */
async function existingIds() {
  const phase = "http_request_firewall_custom";
  const rules = [{ action: "log", expression: "true" }];
  const ruleset = (await edge.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules }))
    .result;
  const lists = `/accounts/${edge.accountId}/rules/lists`;
  await edge.api("POST", lists, { name: "known", kind: "ip" });
  await edge.api("PUT", "Z/hash_lists/known", {});
  return {
    zone_id: edge.zoneId,
    account_id: edge.accountId,
    ruleset_phase: phase,
    ruleset_id: ruleset.id,
    ruleset_version: ruleset.version,
    rule_id: ruleset.rules[0].id,
    list_id: (await edge.api("GET", lists)).result[0].id,
    name: "known",
  };
}

function urlOf({ path, parameters }, values) {
  const text = (value) =>
    String(typeof value === "object" ? JSON.stringify(value) : value).toWellFormed();
  const query = parameters
    .filter((each) => each.in === "query" && values[each.name] !== undefined)
    .flatMap(({ name }) => [values[name]].flat().map((value) => [name, text(value)]));
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(text(values[name])));
  return `${filled}?${new URLSearchParams(query)}`;
}

function validValues({ parameters }, ids, random) {
  const chosen = parameters.filter(({ required }) => required || random() < 0.3);
  return Object.fromEntries(
    chosen.map(({ name, schema }) => [name, ids[name] ?? sample(schema, random)]),
  );
}

test.each(operations)("$method $path refuses missing and narrow credentials", async (operation) => {
  const url = urlOf(operation, validValues(operation, { zone_id: edge.zoneId }, seededRandom(1)));
  const anonymous = await fetch(`${edge.url}/client/v4${url}`, { method: operation.method });
  expect([anonymous.status, (await anonymous.json()).result]).toEqual([401, null]);

  const scopes = operation["x-scopes"] ?? [operation["x-scope"] ?? []].flat();
  // These act on the caller's own credentials, and check the scope of the upstream in the path.
  if (operation.path.startsWith("/user/credentials/")) return;
  if (scopes.length === 0) return expect(operation.method).toBe("GET");
  const access = scopes[0].split(":")[1];
  const others = Object.keys(AREAS)
    .filter((other) => !scopes.some((scope) => allows([`${other}:write`], scope)))
    .map((other) => `${other}:write`);
  const token = await edge.createToken(...others, ...(access === "write" ? ["*:read"] : []));
  const narrow = await edge.api(operation.method, url, undefined, { token });
  expect([narrow.status, narrow.result]).toEqual([403, null]);
});

test.each(operations)("$method $path survives generated input", async (operation) => {
  const random = seededRandom(operations.indexOf(operation));
  const ids = await existingIds();
  const content = Object.entries(operation.requestBody?.content ?? {});
  const failures = [];
  for (let round = 0; round < ROUNDS; round++) {
    const values = validValues(operation, ids, random);
    const [type, { schema } = {}] = content[round % content.length] ?? [];
    const spoilsUrl = !type || random() < 0.25;
    if (spoilsUrl && operation.parameters.length > 0) {
      const { name } = operation.parameters[round % operation.parameters.length];
      values[name] = AWKWARD[Math.floor(random() * AWKWARD.length)];
    }
    const valid = type && sample(schema, random);
    const json = type && JSON.stringify(spoilsUrl ? valid : spoil(valid, random));
    const body = json && random() < 0.05 ? json.slice(0, -1) : json;
    const url = urlOf(operation, values);
    const headers = type && { "content-type": type.replaceAll("*", "x") };
    const reply = await edge.api(operation.method, url, body, { headers });

    const text = JSON.stringify(reply.body);
    const leaks = text.includes(edge.token) || /index\.js:\d|SQLITE_/.test(text);
    if (reply.status >= 500 || leaks)
      failures.push([url, body, text].map((part) => part?.slice(0, 200)));
  }
  expect(failures.slice(0, 3)).toEqual([]);
});

test("after all that, every Worker answers and no log holds the token", async () => {
  expect((await fetch(`${edge.url}/_edge/health`)).status).toBe(200);
  expect(edge.logs.join()).not.toContain(edge.token);
  console.log(`${operations.length} operations, ${operations.length * ROUNDS} generated requests`);
});
