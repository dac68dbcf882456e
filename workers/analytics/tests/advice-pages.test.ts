import { afterAll, expect, test } from "vitest";
import { namedIn, POLL, RULES, startAdvisedSite } from "./support/advised-site.ts";

const HOUR = { "cache-control": "max-age=3600" };
const FIELDS = {
  "/offer": HOUR,
  "/form": HOUR,
  "/go": { ...HOUR, location: "/go/" },
  "/account": HOUR,
  "/health": { "content-type": "application/json" },
  "/session": { "set-cookie": "session=1" },
  "/varies": { vary: "Cookie" },
};

function bodyFor({ pathname, search }, headers) {
  const address = headers["x-forwarded-for"];
  const bodies = {
    "/form": search,
    "/address": address,
    "/office": address === "127.0.0.1" ? "payroll" : "staff only",
    "/adaptive": [
      headers.accept.includes("json") && "data",
      headers["accept-language"]?.startsWith("de") && "German",
      headers["user-agent"].includes("iPhone") && "small",
      "page",
    ].find(Boolean),
  };
  const user = /user=(\w+)/.exec(headers.cookie)?.[1] ?? headers["x-api-key"];
  return bodies[pathname] ?? user ?? "anybody";
}

const { edge, visit, statusOf, untilHit, adviceOn, adviceAfter, send, stop } =
  await startAdvisedSite((request, response) => {
    const url = new URL(request.url, "http://origin");
    const fields = { "content-type": "text/html", ...FIELDS[url.pathname] };
    response.writeHead(fields.location ? 301 : 200, fields).end(bodyFor(url, request.headers));
  });
afterAll(stop);

const applied = async (token) =>
  (await edge.api("GET", "Z/analytics/advice/applied", undefined, { token })).result;
const addPageRule = (value, ...actions) =>
  edge.api("POST", "Z/pagerules", {
    targets: [{ target: "url", constraint: { operator: "matches", value } }],
    actions,
    status: "active",
  });

test("a campaign's parameters leave the key, and the change is measured and undone", async () => {
  const campaign = () => statusOf(`/offer?utm_source=${crypto.randomUUID()}`);
  const paths = ["/offer?utm_source=#", "/go?utm_source=#"];
  const advice = await adviceAfter("tracking_parameters", paths);
  expect([namedIn(advice), advice.saves.requests, advice.actions_save.requests]).toEqual([
    ["/offer"],
    8,
    4,
  ]);
  expect(await send(advice.actions)).toEqual([200]);
  expect([await campaign(), await campaign()]).toEqual(["MISS", "HIT"]);
  expect(await statusOf("/offer?utm_source=1&page=2")).toBe("MISS");
  const left = await adviceOn("tracking_parameters");
  expect(left).toMatchObject({ paths: [{ path: "/go" }], actions: [] });

  const measured = { before: { requests: 5, edge_requests: 0 }, after: { edge_requests: 1 } };
  await expect.poll(() => applied(), POLL).toMatchObject([{ ...measured, undo: advice.undo }]);
  expect(await applied(await edge.createToken("analytics:read"))).toMatchObject([{ undo: [] }]);
  expect(await send(advice.undo)).toEqual([200]);
  expect([await campaign(), await statusOf("/offer"), await applied()]).toEqual([
    "MISS",
    "MISS",
    [],
  ]);

  await edge.api("PATCH", "Z/settings/ignored_query_parameters", { value: ["utm_*"] });
  expect(await adviceOn("tracking_parameters")).toBeUndefined();
});

test("a page that repeats a click's ID, or is keyed by a cookie, stays each visitor's own", async () => {
  const paths = ["/account?gclid=#", "/form?gclid=#", "/offer?gclid=a#"];
  await send((await adviceAfter("tracking_parameters", paths)).actions);
  const value = { cookie: { include: ["user"] } };
  expect((await addPageRule("127.0.0.1/account*", { id: "cache_key_fields", value })).status).toBe(
    200,
  );
  await expect.poll(() => statusOf(`/offer?gclid=${crypto.randomUUID()}`), POLL).toBe("HIT");
  for (const name of ["ann", "bob", "ann", "bob"]) {
    expect((await visit(`/form?gclid=${name}`)).body).toBe(`?gclid=${name}`);
    expect((await visit("/account?gclid=1", { cookie: `user=${name}` })).body).toBe(name);
    expect((await visit("/account?gclid=1")).body).toBe("anybody");
  }
});

test("so does a page that repeats a campaign's parameter", async () => {
  await edge.api("PATCH", "Z/settings/ignored_query_parameters", { value: [] });
  await send((await adviceAfter("tracking_parameters", ["/form?utm_content=#"])).actions);
  for (const name of ["ann", "bob", "ann", "bob"]) {
    expect((await visit(`/form?utm_content=${name}`)).body).toBe(`?utm_content=${name}`);
  }
  expect((await applied())[0].paths).toContain("/form");
});

test("pages are kept for guests, and no cookie, key or address makes one personal", async () => {
  for (let i = 0; i < 3; i++) await visit("/about", { cookie: "user=ann" });
  const paths = ["/about", "/address", "/health", "/office", "/session", "/varies"];
  const advice = await adviceAfter("no_freshness_information", paths, (n) => ({
    cookie: `_ga=${n}`,
  }));
  expect(namedIn(advice)).toEqual(["/about", "/address", "/office"]);
  expect([advice.saves.requests, advice.actions_save.requests]).toEqual([16, 12]);
  await send(advice.actions);

  const response = { headers: { "content-type": "text/html" } };
  const sample = { url: `${edge.url}/about`, headers: { "user-agent": "Firefox" }, response };
  const { account } = (await edge.api("GET", "Z")).result;
  const trace = await edge.api("POST", `/accounts/${account.id}/request-tracer/trace`, sample);
  expect(trace.result.outcome.cache_ttl).toBe(300);

  const signedIn = async () => [
    (await visit("/about", { cookie: "_ga=1; user=ann" })).body,
    (await visit("/about", { "x-api-key": "bob" })).body,
  ];
  expect(await signedIn()).toEqual(["ann", "bob"]);
  await untilHit("/about");
  expect(await signedIn()).toEqual(["ann", "bob"]);
  expect((await visit("/about", { cookie: "_ga=1" })).status).toBe("HIT");

  for (let round = 0; round < 3; round++) {
    for (const address of ["127.0.0.1", "203.0.113.7"]) {
      expect((await visit("/address", { "x-forwarded-for": address })).body).toBe(address);
    }
    expect((await visit("/office")).body).toBe("payroll");
  }
  expect((await visit("/office", { "x-forwarded-for": "203.0.113.7" })).body).toBe("staff only");

  await addPageRule("127.0.0.1/about", { id: "cache_level", value: "bypass" });
  expect(await statusOf("/about")).toBe("DYNAMIC");
});

test("a page that adapts with no Vary is right for each kind of visitor, behind a rewrite too", async () => {
  await edge.api("POST", "Z/rulesets/phases/http_request_transform/entrypoint/rules", {
    expression: 'http.request.uri.path eq "/pretty"',
    action: "rewrite",
    action_parameters: { uri: { path: { value: "/adaptive" }, query: { value: "p=1" } } },
  });
  await send((await adviceAfter("no_freshness_information", ["/pretty"])).actions);
  const kinds = [
    [{ accept: "application/json" }, "data"],
    [{}, "page"],
    [{ "accept-language": "de-CH, de" }, "German"],
    [{ "user-agent": "Mozilla/5.0 (iPhone) Mobile" }, "small"],
  ];
  for (const [headers, body] of [...kinds, ...kinds, ...kinds]) {
    expect((await visit("/pretty", headers)).body).toBe(body);
  }
  expect(await statusOf("/pretty")).toBe("HIT");
});

test("no action overrides the TTL of a Page Rule, even one for a single port", async () => {
  const advised = async () => namedIn(await adviceOn("no_freshness_information"));
  await adviceAfter("no_freshness_information", ["/prices"]);
  expect(await advised()).toContain("/prices");
  await addPageRule(`${new URL(edge.url).host}/prices`, { id: "edge_cache_ttl", value: 30 });
  expect(await advised()).not.toContain("/prices");
});

test("a rule that its owner has widened is measured on all requests", async () => {
  const { id, rules } = (await edge.api("GET", RULES)).result;
  await edge.api("PATCH", `Z/rulesets/${id}/rules/${rules[0].id}`, {
    expression: "selvedge.guest",
  });
  const [{ before }] = await applied();
  expect(before.requests).toBeGreaterThan(50);
});
