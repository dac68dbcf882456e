import { readFile, writeFile } from "node:fs/promises";
import { launchBrowser } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { addScriptPage, useScriptPage } from "./script-page.ts";
import { documented, follow, get, getCached, newVisitor, photograph } from "./visitor.ts";
import { startWordPress } from "./wordpress.ts";

const faults = [];
let site;
let browser;
let owner;
let imageUrl;

beforeAll(async () => {
  site = await startWordPress();
  await follow(site, "tutorial.md", "Block attacks");
  browser = await launchBrowser();
  owner = await newVisitor(browser, faults);
  await site.signIn(owner);
}, 300_000);
afterEach(() => expect(faults.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser?.close(), site?.stop()]));

/** Writes a post with an image in the block editor, and gives the image's URL. */
async function publish(title) {
  await owner.goto(`${site.url}/wp-admin/post-new.php`);
  await owner.getByRole("textbox", { name: "Add title" }).fill(title);
  await owner.keyboard.press("Enter");
  await owner.keyboard.type("/image");
  await owner.getByRole("option", { name: "Image", exact: true }).click();
  await owner.setInputFiles(".wp-block-image input[type=file]", await photograph("heron.jpg"));
  const image = await owner.locator('.wp-block-image img[src*="/uploads/"]').getAttribute("src");
  await owner.getByRole("button", { name: "Publish", exact: true }).click();
  await owner.locator(".editor-post-publish-panel .editor-post-publish-button").click();
  await owner.getByText("is now live").waitFor();
  return image;
}

async function comment(path, name, text) {
  const reader = await newVisitor(browser, faults);
  await reader.goto(site.url + path);
  await reader.fill("#comment", text);
  await reader.fill("#author", name);
  await reader.fill("#email", `${name}@example.com`);
  await reader.check("#wp-comment-cookies-consent");
  await reader.click("#submit");
  await reader.locator(".comment-content", { hasText: text }).waitFor();
  return reader;
}

test("a post with an image, and a comment on it, reach an anonymous visitor and the feed", async () => {
  expect((await get(`${site.url}/feed/`)).text).not.toContain("Herons");
  imageUrl = await publish("Herons");
  expect((await get(`${site.url}/feed/`)).text).toContain("<title>Herons</title>");
  await comment("/herons/", "reader", "Seen at dawn");

  const visitor = await newVisitor(browser, faults);
  await visitor.goto(site.url);
  await visitor.getByRole("link", { name: "Herons" }).first().click();
  await visitor.getByText("Seen at dawn").waitFor();
  const image = visitor.locator(".wp-block-image img");
  await expect.poll(() => image.evaluate((img) => img.naturalWidth)).toBeGreaterThan(0);
  expect(await visitor.locator("#wpadminbar").count()).toBe(0);
  expect(await visitor.content()).not.toContain(new URL(site.origin).host);
});

test("assets are compressed hits, for the owner too, and the owner's pages are not", async () => {
  const cookies = await owner.context().cookies(site.url);
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  const script = `${site.url}/wp-includes/js/jquery/jquery.js`;
  await getCached(script, { cookie });
  expect((await get(script))["content-encoding"]).toBe("gzip");
  expect((await get(site.url))["content-encoding"]).toBe("gzip");
  const personal = await get(site.url, { cookie });
  expect(personal.text).toContain("wpadminbar");
  expect(personal["content-encoding"]).toBeUndefined();
});

test("the tutorial's commands do what it says", async () => {
  const statuses = (await follow(site, "tutorial.md", "Cache a page")).match(/^[A-Z]+$/gm);
  expect(statuses.join()).toMatch(/^DYNAMIC,MISS,(MISS|HIT),HIT,MISS$/);

  const original = await get(imageUrl);
  await follow(site, "tutorial.md", "Shrink the images");
  const polished = await getCached(imageUrl);
  // Polish sends whichever of JPEG and WebP is smaller.
  expect(polished["cf-polished"]).toMatch(/^ok, origFmt=jpeg/);
  expect(polished.vary).toContain("Accept");
  expect(polished.bytes.length).toBeLessThan(original.bytes.length);
  const { pathname } = new URL(imageUrl);
  const resized = await get(`${site.url}/_edge/image/width=400,format=auto${pathname}`);
  expect(await sharp(resized.bytes).metadata()).toMatchObject({ width: 400, format: "webp" });

  expect((await get(`${site.url}/?s=' OR 1=1 --`)).status).toBe(403);
  expect((await get(`${site.url}/?s=herons`)).text).toContain("Herons");
});

test("with the recipe, pages are hits that follow each change, and nobody gets another's", async () => {
  const printed = await follow(site, "recipes.md", "WordPress");
  const config = await readFile(`${site.root}/wp-config.php`, "utf8");
  const definitions = printed.match(/^define.*$/gm).join("\n");
  await writeFile(`${site.root}/wp-config.php`, config.replace("<?php", `<?php\n${definitions}`));
  const plugin = await documented("recipes.md", "WordPress", "php");
  await writeFile(`${site.root}/wp-content/mu-plugins/selvedge.php`, plugin);
  await site.api("POST", "Z/purge_cache", { purge_everything: true });
  for (const url of [`${site.url}/`, `${site.url}/feed/`, imageUrl]) await getCached(url);
  expect((await get(`${site.url}/egrets/`)).status).toBe(404);

  await owner.goto(site.url);
  expect(await owner.locator("#wpadminbar").count()).toBe(1);
  await publish("Egrets");
  for (const path of ["/", "/feed/", "/egrets/"]) {
    await expect.poll(async () => (await get(site.url + path)).text).toContain("Egrets");
  }
  const image = await get(imageUrl);
  expect(image.cache, image["cache-status"]).toBe("HIT");

  // WordPress takes one comment from an address in 15 seconds.
  await site.php("$wpdb->query(\"UPDATE wp_comments SET comment_date_gmt = '2020-01-01'\");");
  const reader = await comment("/egrets/", "walker", "Two by the weir");
  expect(await reader.inputValue("#email")).toBe("walker@example.com");
  await expect.poll(async () => (await get(`${site.url}/egrets/`)).text).toContain("by the weir");
  const anonymous = await getCached(`${site.url}/egrets/`);
  expect(anonymous.text).not.toMatch(/walker@example|wpadminbar/);
});

test("with every page rewrite on, jQuery, React, signing in and the editor still work", async () => {
  for (const id of ["responsive_images", "rocket_loader", "preload_lcp", "web_vitals"]) {
    await site.api("PATCH", `Z/settings/${id}`, { value: "on" });
  }
  const visitor = await newVisitor(browser, faults);
  const response = await visitor.goto(await addScriptPage(site));
  expect(await response.text()).toContain("/_edge/page/loader.js");
  await useScriptPage(visitor);

  owner = visitor;
  await site.signIn(owner);
  await publish("Bitterns");
  expect((await get(`${site.url}/bitterns/`)).text).toContain("wp-block-image");
});

test("the firewall lets editors and searches through, and blocks injections", async () => {
  const INJECTION = "1' UNION SELECT user_pass FROM wp_users-- ";
  const SCRIPT = "<script>alert(document.cookie)</script>";
  const blocked = async () =>
    (await site.api("GET", "Z/analytics/firewall/events?filter=action=block")).rows.map(
      ({ attackSource }) => attackSource,
    );

  await owner.goto(`${site.url}/wp-admin/post-new.php`);
  const save = (path, data) =>
    owner.evaluate(
      async ([path, data]) =>
        (
          await wp
            .apiFetch({ path, data, method: "POST", parse: false })
            .catch((response) => response)
        ).status,
      [path, data],
    );
  const content = `<!-- wp:html -->${SCRIPT}<!-- /wp:html -->`;
  expect(await save("/wp/v2/posts", { title: "On scripts", content })).toBe(201);
  expect(await save("/wp/v2/posts", { title: INJECTION, content })).toBe(403);
  expect(await save("/wp/v2/comments", { post: 1, content: SCRIPT })).toBe(403);

  const visitor = await newVisitor(browser, faults);
  visitor.on("response", (response) => response.status() === 403 && faults.push(response.url()));
  await visitor.goto(`${site.url}/?${new URLSearchParams({ s: "/etc/hosts" })}`);
  expect((await get(`${site.url}/?${new URLSearchParams({ s: INJECTION })}`)).status).toBe(403);
  const body = new URLSearchParams({ comment_post_ID: "1", author: "A", comment: SCRIPT });
  expect((await fetch(`${site.url}/wp-comments-post.php`, { method: "POST", body })).status).toBe(
    403,
  );

  // Nothing else has been blocked since the site was installed.
  await expect
    .poll(async () => new Set(await blocked()))
    .toEqual(new Set(["form:comment", "query:s", "json:content", "json:title"]));
});
