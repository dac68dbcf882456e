import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { LOGO, SCRIPT, STYLES } from "./assets.ts";
import { CLOTHS } from "./cloths.ts";
import { aboutPage, clothPage, homePage, notFoundPage } from "./pages.ts";
import { photographOf } from "./photograph.ts";

/** Stands in for a real origin's rendering time, so that a miss costs something visible. */
const PAGE_DELAY_MS = 80;
const clothNamed = (slug: string) => CLOTHS.find((cloth) => cloth.slug === slug);

function file(c: Context, body: string | Uint8Array<ArrayBuffer>, type: string, lifetime: string) {
  return c.newResponse(body, 200, { "content-type": type, "cache-control": lifetime });
}

/** The routes marked "Mistake" are wrong on purpose: they give the dashboard's advice work to do. */
export const site = new Hono()
  .use(async (c, next) => {
    await next();
    if (c.res.headers.get("content-type")?.startsWith("text/html")) await delay(PAGE_DELAY_MS);
  })
  .get("/", (c) =>
    c.html(homePage(), 200, {
      "cache-control": "public, max-age=0, s-maxage=300",
      "cache-tag": "catalogue",
    }),
  )
  .get("/cloth/:slug", (c) => {
    const cloth = clothNamed(c.req.param("slug"));
    if (!cloth) return c.notFound();
    return c.html(clothPage(cloth), 200, {
      "cache-control": "public, max-age=0, s-maxage=300",
      "cache-tag": `catalogue,${cloth.slug}`,
    });
  })
  .get("/photos/:name", etag(), (c) => {
    const cloth = CLOTHS.find(({ slug }) => `${slug}.jpg` === c.req.param("name"));
    return cloth
      ? file(c, photographOf(cloth), "image/jpeg", "public, max-age=86400")
      : c.notFound();
  })
  .get("/assets/site.css", etag(), (c) => file(c, STYLES, "text/css", "public, max-age=3600"))
  // Mistake: a page that is the same for everyone, with no freshness information.
  .get("/about", (c) => c.html(aboutPage()))
  // Mistake: a TTL so short that the unchanged file is revalidated all the time.
  .get("/assets/site.js", etag(), (c) => file(c, SCRIPT, "text/javascript", "public, max-age=1"))
  // Mistake: a session cookie on a static file.
  .get("/assets/logo.svg", (c) => {
    c.header(
      "set-cookie",
      `demo_session=${randomUUID()}; Path=/assets/logo.svg; HttpOnly; SameSite=Lax`,
    );
    return file(c, LOGO, "image/svg+xml", "public, max-age=86400");
  })
  .notFound((c) => c.html(notFoundPage(), 404));
