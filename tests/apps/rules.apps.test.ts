import { afterAll, beforeAll, expect, test } from "vitest";
import { get } from "./visitor.ts";
import { startWordPress } from "./wordpress.ts";

let site;

beforeAll(async () => {
  site = await startWordPress();
}, 300_000);
afterAll(() => site?.stop());

const add = (phase, rule) => site.api("POST", `Z/rulesets/phases/${phase}/entrypoint/rules`, rule);

test("WordPress works under a Page Rule, a redirect, security headers and a maintenance page", async () => {
  const phases = await site.api("GET", "Z/rulesets/phases");
  const template = (description) =>
    phases.flatMap(({ templates }) => templates).find((each) => each.description === description);
  await add("http_response_headers_transform", template("Security headers"));
  await add("http_request_dynamic_redirect", {
    expression: 'http.request.uri.path eq "/first"',
    action: "redirect",
    action_parameters: { from_value: { target_url: { value: "/hello-world/" } } },
  });
  await site.api("POST", "Z/pagerules", {
    targets: [{ target: "url", constraint: { operator: "matches", value: "*/hello-world/*" } }],
    actions: [
      { id: "cache_level", value: "cache_everything" },
      { id: "bypass_cache_on_cookie", value: "wordpress_logged_in.*|comment_author.*" },
    ],
    status: "active",
  });

  const post = `${site.url}/hello-world/`;
  expect(await (await fetch(`${site.url}/first`)).text()).toContain("Hello world!");
  await expect.poll(async () => (await get(post)).cache, { timeout: 30_000 }).toBe("HIT");
  const hit = await get(post);
  expect([hit["x-frame-options"], hit["x-powered-by"]]).toEqual(["SAMEORIGIN", undefined]);

  // WordPress fills the comment form in from a commenter's cookie.
  const hash = await site.php("echo COOKIEHASH;");
  const commenter = await get(post, { cookie: `comment_author_${hash.trim()}=Heron` });
  expect(commenter.text).toContain('value="Heron"');
  expect((await get(post)).text).not.toContain("Heron");

  await add("http_custom_errors", template("Maintenance, for all but your own address"));
  expect(await get(post)).toMatchObject({ status: 503, "x-frame-options": "SAMEORIGIN" });
});
