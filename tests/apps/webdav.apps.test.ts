import { readFile, writeFile } from "node:fs/promises";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OWNER, run } from "./servers.ts";
import { follow, get, getCached, photograph } from "./visitor.ts";
import { startWebDav } from "./webdav.ts";

const authorization = `Basic ${btoa(`${OWNER.name}:${OWNER.password}`)}`;
let site;
let options;

beforeAll(async () => {
  site = await startWebDav();
  options = { cwd: site.folder, env: { PATH: process.env.PATH, HOME: site.folder } };
  const login = `machine 127.0.0.1 login ${OWNER.name} password ${OWNER.password}\n`;
  await writeFile(`${site.folder}/.netrc`, login, { mode: 0o600 });
}, 300_000);
afterAll(() => site?.stop());

/** Runs commands in the WebDAV client cadaver, each of which must succeed. */
async function cadaver(...commands) {
  const running = run("cadaver", [`${site.url}/`], options);
  running.child.stdin.end(`${commands.join("\n")}\n`);
  const { stdout } = await running;
  expect(stdout.match(/succeeded/g), stdout).toHaveLength(commands.length);
}

async function put(path, contents) {
  await writeFile(`${site.folder}/upload`, contents);
  await cadaver(`put upload ${path}`);
}

/** What an anonymous visitor reads. Asking twice leaves it in the cache. */
async function read(path) {
  const { status, text } = await get(site.url + path);
  expect((await get(site.url + path)).status).toBe(status);
  return status === 200 ? text : status;
}

test("litmus, the WebDAV test suite, has the same results as on the server itself", async () => {
  async function results(url) {
    const args = ["--keep-going", `${url}/`, OWNER.name, OWNER.password];
    const { stdout } = await run("litmus", args, options).catch((failure) => failure);
    // workerd cuts a raw # off a target before any Worker sees it, so no Worker can refuse one.
    return stdout.match(/\b(?!delete_fragment)\w+\.* (pass|FAIL|SKIPPED|WARNING).*/g);
  }
  const direct = await results(site.origin);
  expect(direct.length).toBeGreaterThan(90);
  expect(await results(site.url)).toEqual(direct);
});

test("readers see each PUT, COPY, MOVE and DELETE at once", async () => {
  await put("public/a.csv", "first");
  expect([await read("/public/a.csv"), await read("/public/b.csv")]).toEqual(["first", 404]);
  await getCached(`${site.url}/public/a.csv`);
  await cadaver("copy public/a.csv public/b.csv");
  expect(await read("/public/b.csv")).toBe("first");
  await put("public/a.csv", "second");
  expect(await read("/public/a.csv")).toBe("second");
  await cadaver("move public/a.csv public/b.csv");
  expect([await read("/public/a.csv"), await read("/public/b.csv")]).toEqual([404, "second"]);
  await cadaver("delete public/b.csv");
  expect(await read("/public/b.csv")).toBe(404);
});

test("moving or deleting a folder reaches the files in it", async () => {
  await cadaver("mkcol public/drafts");
  await put("public/drafts/plan.csv", "plan");
  const both = async () => [
    await read("/public/drafts/plan.csv"),
    await read("/public/final/plan.csv"),
  ];
  expect(await both()).toEqual(["plan", 404]);
  await cadaver("move public/drafts/ public/final/");
  expect(await both()).toEqual([404, "plan"]);
  await cadaver("rmcol public/final");
  expect(await both()).toEqual([404, 404]);
});

test("replacing or deleting an image reaches its resized and polished copies", async () => {
  await follow(site, "tutorial.md", "Shrink the images");
  const { buffer } = await photograph("");
  const paths = ["/public/p.jpg", "/_edge/image/width=300/public/p.jpg"];
  const each = (look) => Promise.all(paths.map(async (path) => look(await get(site.url + path))));
  const heightOf = async ({ bytes }) => (await sharp(bytes).metadata()).height;
  await put("public/p.jpg", buffer);
  expect(await each(heightOf)).toEqual([800, 200]);
  await put("public/p.jpg", await sharp(buffer).resize(600, 600).toBuffer());
  expect(await each(heightOf)).toEqual([600, 300]);
  await cadaver("delete public/p.jpg");
  expect(await each(({ status }) => status)).toEqual([404, 404]);
});

test("a lock keeps other writers out, and a private file other readers", async () => {
  await put("diary.csv", "mine");
  await cadaver("lock diary.csv", "put upload diary.csv", "get diary.csv copy");
  expect(await readFile(`${site.folder}/copy`, "utf8")).toBe("mine");
  const write = { method: "PUT", headers: { authorization }, body: "theirs" };
  expect((await fetch(`${site.url}/diary.csv`, write)).status).toBe(423);
  expect(await read("/diary.csv")).toBe(401);
});

test("a large upload is whole, and without the password gets the server's 401", async () => {
  const body = Buffer.alloc(30_000_000, "0123456789");
  expect((await fetch(`${site.url}/large.bin`, { method: "PUT", body })).status).toBe(401);
  await put("large.bin", body);
  expect(body.equals(await readFile(`${site.root}/large.bin`))).toBe(true);
});

test("with the recipe, a change on the server's disk is seen at once", async () => {
  await follow(site, "recipes.md", "WebDAV");
  expect(await read("/public/disk.csv")).toBe(404);
  await writeFile(`${site.root}/public/disk.csv`, "old");
  await expect
    .poll(async () => (await get(`${site.url}/public/disk.csv`)).cache)
    .toBe("REVALIDATED");
  await writeFile(`${site.root}/public/disk.csv`, "newer");
  expect(await read("/public/disk.csv")).toBe("newer");
});

test("Polish and the beacon change what visitors get, and never a client's copy", async () => {
  await site.api("PATCH", "Z/settings/polish", { value: "lossy" });
  await site.api("PATCH", "Z/settings/web_vitals", { value: "on" });
  const files = {
    "page.html": Buffer.from("<!doctype html><head></head>"),
    "photo.png": await sharp((await photograph("")).buffer)
      .png({ compressionLevel: 0 })
      .toBuffer(),
  };
  for (const [name, bytes] of Object.entries(files)) {
    const url = `${site.url}/public/${name}`;
    await put(`public/${name}`, bytes);
    await expect.poll(async () => bytes.equals((await get(url)).bytes)).toBe(false);
    expect(bytes.equals((await get(url, { authorization, accept: "*/*" })).bytes)).toBe(true);
  }
});

test("under a URL rewrite, a file is moved to where visitors will look for it", async () => {
  await site.api("POST", "Z/rulesets/phases/http_request_transform/entrypoint/rules", {
    expression: 'starts_with(http.request.uri.path, "/files/")',
    action: "rewrite",
    action_parameters: {
      uri: {
        path: { expression: 'wildcard_replace(http.request.uri.path, "/files/*", "/public/${1}")' },
      },
    },
  });
  await put("files/from.csv", "moved");
  const headers = { authorization, destination: `${site.url}/files/to.csv` };
  await fetch(`${site.url}/files/from.csv`, { method: "MOVE", headers });
  expect([await read("/files/from.csv"), await read("/files/to.csv")]).toEqual([404, "moved"]);
});
