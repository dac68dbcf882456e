import { randomUUID } from "node:crypto";
import { html } from "hono/html";
import { CLOTHS, type Cloth } from "./cloths.ts";

type Html = ReturnType<typeof html>;

const resized = (slug: string, options: string) =>
  `/_edge/image/${options},quality=70,format=auto/photos/${slug}.jpg`;

const layout = (title: string, content: Html) => html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Warp &amp; Weft</title>
  <link rel="icon" href="/assets/logo.svg">
  <link rel="stylesheet" href="/assets/site.css">
  <script defer src="/assets/site.js"></script>
  <script type="module" src="/_edge/assets/traffic.js"></script>
</head>
<body>
  <aside>
    <span>A demo site, served through <b>Selvedge</b>. <span id="load-time"></span></span>
    <button type="button" data-traffic>Send sample traffic</button>
    <a href="/_edge/" target="_blank">Dashboard</a>
    <a href="/_edge/speed">Speed test</a>
  </aside>
  <header>
    <a class="logo" href="/"><img src="/assets/logo.svg" alt="" width="28" height="28">Warp &amp; Weft</a>
    <a href="/about">About this demo</a>
  </header>
  <main>${content}</main>
</body>
</html>`;

const tile = ({ slug, name }: Cloth, query = "") => html`
  <a class="tile" href="/cloth/${slug}${query}">
    <img src="${resized(slug, "width=480,height=360,fit=cover")}" alt="" width="480" height="360">
    ${name}
  </a>`;

export const homePage = () =>
  layout(
    "Cloth by the metre",
    html`
    <section class="split">
      <div>
        <h1>Cloth with a finished edge.</h1>
        <p>Six weaves from a narrow shuttle loom. Every picture here is resized, converted and
        cached on its way to you.</p>
      </div>
      <img src="${resized("denim", "width=900")}" alt="Folded denim" width="900" height="600">
    </section>
    <section class="tiles">${CLOTHS.map((cloth) => tile(cloth))}</section>`,
  );

// Mistake: each visit tags its links with a new click ID, and so splits one page into many.
const tracking = () => `?utm_source=related&gclid=${randomUUID().slice(0, 8)}`;

export const clothPage = (cloth: Cloth) =>
  layout(
    cloth.name,
    html`
    <section class="split">
      <img src="${resized(cloth.slug, "width=900")}" alt="${cloth.name}" width="900" height="600">
      <div>
        <h1>${cloth.name}</h1>
        <p>${cloth.description}</p>
        <p><a href="/photos/${cloth.slug}.jpg" download>The original picture</a></p>
      </div>
    </section>
    <h2>More weaves</h2>
    <section class="tiles">
      ${CLOTHS.filter((other) => other !== cloth)
        .slice(0, 3)
        .map((other) => tile(other, tracking()))}
    </section>`,
  );

export const aboutPage = () =>
  layout(
    "About this demo",
    html`
    <article>
      <h1>Wrong on purpose.</h1>
      <p>This shop makes four common caching mistakes. Send some sample traffic, then see whether
      the dashboard finds them.</p>
      <ol>
        <li>Links under “More weaves” carry tracking parameters, so one page is cached many times.</li>
        <li>The logo sets a session cookie, so it is never cached.</li>
        <li>The script never changes, yet expires after a second.</li>
        <li>This page says nothing about its freshness.</li>
      </ol>
      <p>Pages take 80 ms longer than they need to, as if a real application rendered them. To put
      Selvedge in front of your own site, start it with <code>--origin URL</code>.</p>
    </article>`,
  );

export const notFoundPage = () =>
  layout(
    "Not found",
    html`<article><h1>A dropped stitch.</h1><p>There is no such page.</p></article>`,
  );
