import { syntheticPicture } from "@selvedge/hash-match/samples";
import { seededRandom } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite } from "./site.ts";

// Visitors, credentials, cache rules, resizing, Polish, screening, writes and purges, at random and
// side by side. Every body says whom it was made for and in which version; a picture says so by
// its height, which survives resizing.

const VISITORS = [
  { name: "guest", headers: {} },
  { name: "guest", headers: { cookie: "_ga=1" } },
  { name: "alice", headers: { cookie: "_ga=1; session=alice" } },
  { name: "bobby", headers: { cookie: "session=bobby" } },
  { name: "carol", headers: { "x-api-key": "carol" } },
  { name: "dylan", headers: { authorization: "Bearer dylan" } },
];
const NAMES = ["guest", "alice", "bobby", "carol", "dylan"];
/** How the origin marks each kind of file. Only `public` is the same for everybody. */
const KINDS = {
  public: {},
  unmarked: { "last-modified": "Wed, 01 Jan 2020 00:00:00 GMT" },
  members: { "last-modified": "Wed, 01 Jan 2020 00:00:00 GMT" },
  private: { "cache-control": "private, max-age=600" },
  varying: { "cache-control": "max-age=600", vary: "cookie, x-api-key, authorization" },
  // Safe only because a rule keeps it out of the cache.
  ruled: { "cache-control": "max-age=600" },
};
const FILES = Object.keys(KINDS).flatMap((kind) => [`/${kind}/page`, `/${kind}/file.png`]);
const NO_CREDENTIALS = `not http.cookie contains "session" and not any(http.request.headers.names[*] in {"x-api-key" "authorization"})`;
const OPTIONAL_RULES = [
  [NO_CREDENTIALS, { cache: true }],
  [NO_CREDENTIALS, { edge_ttl: { mode: "override_origin", default: 600 } }],
  [
    'http.request.uri.path contains "/file"',
    { cache_key: { custom_key: { user: { lang: true } } } },
  ],
];
const WIDTH = 32;

const versions = new Map(FILES.map((path) => [path, 0]));
const pictures = new Map();
function pictureOf(height) {
  const raw = { width: WIDTH, height, channels: 1 };
  const draw = () =>
    sharp(syntheticPicture(WIDTH, height, seededRandom(height)), { raw })
      .png({ compressionLevel: 0 })
      .toBuffer();
  return pictures.get(height) ?? pictures.set(height, draw()).get(height);
}

async function serve(req, res) {
  const [, kind] = req.url.split("/");
  if (req.method === "PUT") {
    versions.set(req.url, versions.get(req.url) + 1);
    return res.writeHead(204).end();
  }
  const { cookie, authorization, "x-api-key": key } = req.headers;
  const asker = /alice|bobby|carol|dylan/.exec([cookie, authorization, key].join())?.[0] ?? "guest";
  if (kind === "members" && asker === "guest") return res.writeHead(404).end();
  const stamp =
    20 + versions.get(req.url) * NAMES.length + NAMES.indexOf(kind === "public" ? "guest" : asker);
  const isPicture = req.url.endsWith(".png");
  const body = isPicture ? await pictureOf(stamp) : `${stamp} `.repeat(200);
  res
    .writeHead(200, { "content-type": isPicture ? "image/png" : "text/html", ...KINDS[kind] })
    .end(body);
}

let site;
beforeAll(async () => {
  site = await startSite({ processes: ["images", "matcher"], config: { gateways: 2 } });
  for (const path of FILES) site.route(path, serve);
  await site.api("PUT", "Z/hash_lists/none", {});
});
afterAll(() => site.stop());

it.each([1, 2])(
  "gives no visitor another's bytes, or old ones (seed %d)",
  { timeout: 180_000 },
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const statuses = new Set();

    async function read() {
      const [path, visitor] = [pick(FILES), pick(VISITORS)];
      const isResized = path.endsWith(".png") && random() < 0.4;
      const url = isResized ? `/_edge/image/w=${WIDTH},format=png${path}` : path;
      const response = await fetch(site.url + url, {
        headers: { ...visitor.headers, connection: "close" },
      });
      const bytes = Buffer.from(await response.arrayBuffer());
      statuses.add(
        `${visitor.name !== "guest" ? "signed-in" : "guest"} ${response.headers.get("cf-cache-status")}`,
      );

      // A resized picture is made from what an anonymous visitor gets.
      const owner = isResized || path.startsWith("/public") ? "guest" : visitor.name;
      const context = `${visitor.name} ${url} ${response.headers.get("cache-status")}`;
      if (path.startsWith("/members") && owner === "guest")
        return expect(response.status, context).toBe(404);
      expect(response.status, context).toBe(200);
      const stamp =
        (path.endsWith(".png")
          ? (await sharp(bytes).metadata()).height
          : Number.parseInt(bytes, 10)) - 20;
      expect([NAMES[stamp % NAMES.length], Math.floor(stamp / NAMES.length)], context).toEqual([
        owner,
        versions.get(path),
      ]);
    }

    const setRules = () =>
      site.api("PUT", "Z/rulesets/phases/http_request_cache_settings/entrypoint", {
        rules: [
          ...OPTIONAL_RULES.filter(() => random() < 0.4),
          ['starts_with(http.request.uri.path, "/ruled")', { cache: false }],
        ].map(([expression, action_parameters]) => ({
          expression,
          action: "set_cache_settings",
          action_parameters,
        })),
      });
    const changes = [
      setRules,
      () => site.set("heuristic_freshness", pick(["on", "off"])),
      () => site.set("polish", pick(["lossless", "off"])),
      () =>
        site.set("image_screening", {
          list: "none",
          mode: pick(["off", "log", "block"]),
          responses: true,
        }),
      () => site.get(pick(FILES), { method: "PUT", headers: pick(VISITORS).headers }),
      () => {
        const path = pick(FILES);
        versions.set(path, versions.get(path) + 1);
        return site.api(
          "POST",
          "Z/purge_cache",
          pick([{ files: [site.url + path] }, { purge_everything: true }]),
        );
      },
    ];

    expect((await setRules()).status).toBe(200);
    for (let round = 0; round < 25; round++) {
      await pick(changes)();
      await Promise.all(Array.from({ length: 24 }, read));
    }
    expect([...statuses]).toEqual(
      expect.arrayContaining(["guest HIT", "signed-in HIT", "signed-in BYPASS"]),
    );
  },
);
