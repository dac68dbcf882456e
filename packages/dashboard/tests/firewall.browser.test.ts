import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { openTab } from "./tabs.ts";

const ATTACK = "/search?q=<script>alert(document.cookie)</script>";

let edge;
let page;

beforeAll(async () => {
  edge = await startSelvedge({ processes: ["analytics"] });
});
afterAll(() => edge.stop());
beforeEach(async () => {
  page = await openTab(edge, "firewall");
});

const show = (view: string) => page.getByRole("radio", { name: view }).click();

async function visit(path: string) {
  const response = await fetch(edge.url + path);
  await response.text();
  return { status: response.status, requestId: response.headers.get("x-request-id") ?? "" };
}

it("writes a rule, tries it on a sample, and finds the event that it causes", async () => {
  await show("Rules");
  await page.button("Add rule").click();
  await page.field("Name").fill("<b>Attacks</b>");
  await page.field("Expression").fill("cf.waf.score le 20 and uri.path");
  await page.getByText("Line 1, column 24: unknown field").waitFor();
  await page.button("http.request.uri.path").click();
  await page.getByLabel("Expression").focus();
  await page.keyboard.press("End");
  await page.keyboard.type(' eq "/search"');
  await page.getByText("The expression does not match.").waitFor();
  await page.field("Path or URL").fill(ATTACK);
  await page.getByText("The expression matches.").waitFor();
  await page.save("Save rule");

  const { status, requestId } = await visit(ATTACK);
  expect(status).toBe(403);
  await show("Activity");
  await page.field("Find a request ID").fill(requestId);
  await page.keyboard.press("Enter");
  await page.getByRole("cell", { name: "<b>Attacks</b>" }).waitFor();
  await page.getByRole("img", { name: "Requests by attack score" }).waitFor();
  await page.button("Details").click();
  await page.getByRole("dialog").getByText("query:q").waitFor();
  await page.button("Close").click();

  await show("Rules");
  await page.getByLabel("Enable <b>Attacks</b>").click();
  await expect.poll(async () => (await visit(ATTACK)).status, { timeout: 30_000 }).toBe(200);
});

it("goes from an event to an exception, and previews a rule", async () => {
  const path = `/notes/7?${new URLSearchParams({ text: "<script>alert(1)</script>" })}`;
  async function openEvent() {
    await page.field("Find a request ID").fill((await visit(path)).requestId);
    await page.keyboard.press("Enter");
    await page.getByRole("table", { name: "Firewall events" }).getByText("/notes/7").waitFor();
    await expect.poll(() => page.getByRole("button", { name: "Details" }).count()).toBe(1);
    await page.button("Details").click();
  }
  await show("Rules");
  await page.button("Add rule").click();
  await page.field("Expression").fill('cf.waf.score le 20 and not http.referer contains "x"');
  await page.getByText("Not recorded, so not checked: http.referer").waitFor();
  await page.field("Expression").fill("cf.waf.score le 20");
  await page
    .getByRole("table", { name: "Requests that it would have matched" })
    .getByText("GET /search")
    .first()
    .waitFor();
  await page.save("Save rule");

  await show("Activity");
  await openEvent();
  await page.button("Record details").click();
  await page.getByText("New events show their sender").waitFor();
  await page.button("Close").click();
  await page.goto(`${edge.url}/_edge/#/firewall?requestId=none`);
  await page.getByText("Attacks and rule matches appear here.").waitFor();
  await openEvent();
  await page.getByRole("dialog").getByText("<script>alert(1)</script>").waitFor();
  await page.button("Allow this field here").click();
  await page.getByText("Leaves query:text out of the attack score on /notes/{id}").waitFor();
  await page.button("Apply").click();
  await page.getByText("Done.").waitFor();
  await page.button("Close").click();
  expect((await visit(path)).status).not.toBe(403);
  expect((await visit(ATTACK)).status).toBe(403);
});

it("limits the addresses of a list, and keeps the list while it is used", async () => {
  await show("Lists");
  await page.button("Add list").click();
  await page.field("Name").fill("local");
  await page.button("Create list").click();
  await page.field("Items").fill("127.0.0.0/8 # this machine\nnowhere");
  await page.button("Save items").click();
  await page.getByText('"nowhere" is not an IP address').waitFor();
  await page.field("Items").fill("127.0.0.0/8 # this machine\n::1");
  await page.save("Save items");

  await show("Rules");
  await page.button("Add rate limit").click();
  await page.field("Expression").fill('ip.src in $local and http.request.uri.path eq "/login"');
  await page.field("Requests").fill("1");
  await page.field("Count only").fill('http.request.method eq "GET"');
  await page.save("Save rate limit");
  await page.getByText('1 in 60 s, by ip.src, counting http.request.method eq "GET"').waitFor();
  expect([(await visit("/login")).status, (await visit("/login")).status]).toEqual([200, 429]);

  await show("Lists");
  await page.button("Delete").click();
  await page.button("Delete list").click();
  await page.getByText("uses this list").waitFor();
  await page.button("Cancel").click();
});

it("keeps what the editor has no field for", async () => {
  const path = "Z/rulesets/phases/http_request_cache_settings/entrypoint";
  const action_parameters = { cache: true, cache_key: { cache_by_device_type: true } };
  await edge.api("POST", `${path}/rules`, {
    action: "set_cache_settings",
    expression: "true",
    action_parameters,
  });
  await page.getByRole("link", { name: "Rules" }).click();
  const edit = page
    .getByRole("table", { name: "Cache rules" })
    .getByRole("button", { name: "Edit" });
  await edit.click();
  await page.field("Edge TTL (s)").fill("300");
  await page.save("Save cache rule");
  expect((await edge.api("GET", path)).result.rules[0].action_parameters).toEqual({
    ...action_parameters,
    edge_ttl: { mode: "override_origin", default: 300 },
  });

  await edit.click();
  await page.getByLabel("only where the origin gives none").check();
  await page.getByLabel("Share only what a stranger gets").check();
  await page.save("Save cache rule");
  await edit.click();
  expect(await page.field("Edge TTL (s)").inputValue()).toBe("300");
  await page.field("Edge TTL (s)").fill("");
  await page.field("Edge TTL (s)").fill("60");
  await page.save("Save cache rule");
  expect((await edge.api("GET", path)).result.rules[0].action_parameters).toMatchObject({
    edge_ttl: { mode: "respect_origin", default: 60 },
    confirm_public: true,
  });
});
