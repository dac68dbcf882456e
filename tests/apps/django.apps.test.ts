import { launchBrowser } from "@selvedge/testing";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startDjango } from "./django.ts";
import { OWNER } from "./servers.ts";
import { follow, get, getCached, newVisitor, photograph } from "./visitor.ts";

const PRIVATE = "/media/private/negative.jpg";
const faults = [];
let site;
let browser;
let owner;
let cookie;

beforeAll(async () => {
  site = await startDjango();
  await follow(site, "tutorial.md", "Block attacks");
  browser = await launchBrowser();
  owner = await newVisitor(browser, faults);
  await site.signIn(owner);
  cookie = (await owner.context().cookies())
    .map(({ name, value }) => `${name}=${value}`)
    .join("; ");
}, 300_000);
afterEach(() => expect(faults.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser?.close(), site?.stop()]));

async function comment(text) {
  const reader = await newVisitor(browser, faults);
  await reader.goto(site.url);
  await reader.getByRole("link", { name: "Herons" }).click();
  await reader.fill("textarea", text);
  await reader.click("button");
  await reader.locator("blockquote", { hasText: text }).waitFor();
  return reader;
}

async function expectPrivateFileToStayPrivate() {
  for (const credential of [{ cookie }, { "x-api-key": OWNER.password }, { cookie }]) {
    expect((await get(site.url + PRIVATE, credential)).status).toBe(200);
    for (const path of [PRIVATE, `/_edge/image/width=100${PRIVATE}`]) {
      await get(site.url + path, credential);
      expect((await get(site.url + path)).status, path).toBe(403);
      expect((await get(site.url + path, { cookie: "sessionid=expired" })).status).toBe(403);
    }
  }
}

test("a post from the admin, its image and a comment reach an anonymous visitor", async () => {
  expect((await get(site.url)).text).not.toContain("Herons");
  await owner.goto(`${site.url}/admin/blog/post/add/`);
  await owner.fill("#id_title", "Herons");
  await owner.setInputFiles("#id_image", await photograph("heron.jpg"));
  await owner.setInputFiles("#id_original", await photograph("negative.jpg"));
  await owner.click("[name=_save]");
  await owner.getByText("was added successfully").waitFor();

  const reader = await comment("Seen at dawn");
  await expect.poll(() => reader.locator("img").evaluate((img) => img.naturalWidth)).toBe(1200);
  expect((await get(`${site.url}/posts/1/`)).text).toContain("Seen at dawn");
  await getCached(`${site.url}/media/public/heron.jpg`, { cookie });
  expect((await get(`${site.url}/admin/`)).location).toBe("/admin/login/?next=/admin/");
});

test("the CSRF check still refuses a form from another site", async () => {
  const form = await get(`${site.url}/posts/1/`);
  const [, csrfmiddlewaretoken] = /name="csrfmiddlewaretoken" value="(\w+)"/.exec(form.text);
  const post = (origin) =>
    fetch(`${site.url}/posts/1/`, {
      method: "POST",
      headers: { origin, cookie: form["set-cookie"].split(";")[0] },
      body: new URLSearchParams({ csrfmiddlewaretoken, text: "Hello" }),
      redirect: "manual",
    });
  expect((await post("https://elsewhere.example")).status).toBe(403);
  expect((await post(site.url)).headers.get("location")).toBe(`${site.url}/posts/1/`);
});

test("a private file reaches nobody else, with or without Polish", async () => {
  await expectPrivateFileToStayPrivate();
  await follow(site, "tutorial.md", "Shrink the images");
  await expectPrivateFileToStayPrivate();
  expect((await get(`${site.url}/media/public/heron.jpg`))["content-type"]).toBe("image/webp");
});

test("with the recipe, anonymous pages are hits, and sessions and forms still work", async () => {
  await follow(site, "recipes.md", "Django");
  await getCached(site.url);
  expect((await get(site.url, { cookie })).text).toContain("Hello, owner");
  expect((await getCached(site.url)).text).toContain("Hello, visitor");
  await comment("First of two");
  await comment("Second of two");
  await expectPrivateFileToStayPrivate();
});

test("the firewall takes rich text, and blocks injections", async () => {
  const INJECTION = "1' UNION SELECT password FROM auth_user-- ";
  await comment(
    '<div style="background-image:url(https://example.com/a.jpg)">It\'s in /etc/hosts</div>',
  );

  const post = (body, headers) => fetch(`${site.url}/posts/1/`, { method: "POST", body, headers });
  await get(`${site.url}/admin/blog/post/?${new URLSearchParams({ q: INJECTION })}`, { cookie });
  await post(new URLSearchParams({ text: "<img src=x onerror=alert(1)>" }));
  await post(JSON.stringify({ text: INJECTION }), { "content-type": "application/json" });

  // Django answers 403 too, so the events say who refused. Nothing else has been blocked.
  const blocked = async () =>
    (await site.api("GET", "Z/analytics/firewall/events?filter=action=block")).rows.map(
      ({ attackSource }) => attackSource,
    );
  await expect.poll(blocked).toEqual(["json:text", "form:text", "query:q"]);
});
