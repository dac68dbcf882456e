import {
  cpSync,
  globSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { expect, test } from "vitest";
import { blocking, CUSTOM_RULES, install } from "./support.ts";

const zero = (file) => writeFileSync(file, Buffer.alloc(statSync(file).size));
const cut = (file) => truncateSync(file, statSync(file).size - 5000);
const zeroEnd = (file) => writeFileSync(file, readFileSync(file).fill(0, statSync(file).size / 2));
const empty = (file) => writeFileSync(file, "");

test("a lost, cut or zeroed database or -wal is refused, and a restore mends it", async () => {
  const home = install();
  const server = await home.start();
  await server.api("PUT", CUSTOM_RULES, blocking("/private"));
  expect((await home.cli("backup", "live.tar.gz")).code).toBe(0);
  await server.stop("SIGKILL");
  const [name] = globSync("state/api/Zone/[0-9a-f]*.sqlite", { cwd: home.path("data") });

  async function expectRefused(from, file, damage) {
    rmSync(home.path("damaged"), { recursive: true, force: true });
    cpSync(home.path(from), home.path("damaged"), { recursive: true, filter: isNoLock });
    damage(home.path("damaged", file));
    const { code, stderr } = await home.cli("start", "--data", "damaged");
    expect(stderr).toMatch(new RegExp(`damaged/${file} is .*restore`));
    expect(code).toBe(1);
  }
  const isNoLock = (path) => !path.endsWith("/lock");

  for (const damage of [rmSync, zero, empty, cut, zeroEnd])
    await expectRefused("data", `${name}-wal`, damage);
  await expectRefused("data", name, zero);
  expect((await home.cli("backup", "b.tar.gz", "--data", "damaged")).stderr).toContain("damaged");
  await expectRefused("data", `${name}-wal`, (wal) => {
    rmSync(wal);
    rmSync(home.path("damaged/databases.json"));
  });

  expect((await home.cli("restore", "live.tar.gz", "--data", "damaged", "--replace")).code).toBe(0);
  const restored = await home.start(undefined, ["--data", "damaged"]);
  expect((await fetch(`${restored.url}/private`)).status).toBe(403);
  await restored.api("PUT", CUSTOM_RULES, blocking("/latest-rule"));
  expect(await restored.stop()).toBe(0);

  expect(globSync("state/**/*-wal", { cwd: home.path("damaged") })).toEqual([]);
  expect(readFileSync(home.path("damaged", name), "latin1")).toContain("/latest-rule");
  cpSync(home.path("damaged"), home.path("stopped"), { recursive: true });
  for (const damage of [rmSync, empty]) await expectRefused("stopped", name, damage);
}, 120_000);
