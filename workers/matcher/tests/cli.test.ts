import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runCli, startSelvedge, temporaryFolder } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { blank, picture } from "./pictures.ts";

it("the command line imports a file, a folder and an image, and exports them", async () => {
  const edge = await startSelvedge({ processes: ["matcher", "images"] });
  onTestFinished(() => edge.stop());
  const folder = temporaryFolder();
  const hashes = (...args: string[]) =>
    runCli(["hashes", ...args, "--url", edge.url], { env: { SELVEDGE_TOKEN: edge.token } });
  const [file, line] = [join(folder.path, "hashes.txt"), `${"ab".repeat(144)} one`];
  await writeFile(file, `# two hashes\n${line}\nabc\n`);
  await mkdir(join(folder.path, "deep"));
  await picture(3).toFile(join(folder.path, "deep/a & b.JPG"));
  await blank().toFile(join(folder.path, "blank.png"));
  await symlink("deep/a & b.JPG", join(folder.path, "link.jpg"));
  await symlink("nowhere", join(folder.path, "lost.jpg"));

  const fromFile = await hashes("import", "cli", file);
  expect(fromFile.code).toBe(1);
  expect(fromFile.stderr).toMatch(/Line 3: .*\nUntil then: 1 added/);
  const fromFolder = await hashes("import", "cli", folder.path);
  expect(fromFolder.stdout).toBe("1 added, 1 already listed, 2 refused, 1 not images\n");
  expect(fromFolder.stderr).toMatch(/^blank.png: The image is unfit.*\nlost.jpg: Cannot read/);
  const fromImage = await hashes("import", "cli", join(folder.path, "link.jpg"));
  expect(fromImage.stdout).toMatch(/^0 added, 1 already listed/);
  expect((await hashes("export", "cli")).stdout).toMatch(
    RegExp(`^${line}\n\\w{288} deep/a & b.JPG\tvariants1:\\w+\n$`),
  );
  expect((await hashes("export", "cli", "--no-variants")).stdout).toMatch(/ deep\/a & b.JPG\n$/);
  await folder.remove();
}, 120_000);
