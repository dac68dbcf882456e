import { launchBrowser, startSelvedge } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { blank, picture } from "./pictures.ts";

it("the dashboard fills a list, tests an image, turns screening on, and empties the list", async () => {
  const edge = await startSelvedge({ processes: ["matcher", "images"] });
  onTestFinished(() => edge.stop());
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const see = (text: string | RegExp) => page.getByText(text).waitFor();
  const give = (label: string, name: string, buffer: Buffer) =>
    page.getByLabel(label).setInputFiles({ name, buffer, mimeType: "application/octet-stream" });

  await page.goto(`${edge.url}/_edge/#/hash-lists`);
  await page.getByLabel("API token").fill(edge.token);
  await page.keyboard.press("Enter");
  await click("New list");
  await page.getByLabel("Name", { exact: true }).fill("banned");
  await click("Create list");

  await give("Image to test", "blank.png", await blank().png().toBuffer());
  await see(/unfit for matching/);
  await give("Image to test", "<b>cat.png", await picture(1).png().toBuffer());
  await click("Add to banned");
  await see("Match: <b>cat.png, at distance 0.");
  await give("Image to test", "copy.jpg", await picture(1).resize(100).jpeg().toBuffer());
  await see(/Match: <b>cat.png, at distance [1-9]/);

  await give("Image to test", "edit.jpg", await picture(1).flop().extend(20).jpeg().toBuffer());
  await see(/Edits: border, mirror/);

  await give("File of hashes", "hashes.txt", Buffer.from(`${"ab".repeat(144)} one\noops\n`));
  await click("Import");
  await see(/Line 2: .* 1 added/);
  await page.getByRole("cell", { name: "2", exact: true }).waitFor();

  await page.getByLabel("Mode", { exact: true }).selectOption("block");
  await click("Save screening");
  await see("Choose the list to check against.");
  await page.getByLabel("Check against").selectOption("banned");
  await click("Save screening");
  await see("Saved.");
  const { result } = await edge.api("GET", "Z/settings/image_screening");
  expect(result.value).toMatchObject({ mode: "block", list: "banned", fail_closed: true });

  await click("Edit banned");
  await page.getByLabel("Recognise edited copies").uncheck();
  await click("Save");
  await see(/No match within 220/);
  await give("Image to test", "cat.png", await picture(1).png().toBuffer());
  await see("Match: <b>cat.png, at distance 0.");

  await page.getByLabel("Hash or label to remove").fill("<b>cat.png");
  await click("Remove");
  await click("Remove entries");
  await see(/No match within 220. The nearest is one/);

  await page.getByLabel("Pictures to add").setInputFiles([
    { name: "blank.png", mimeType: "image/png", buffer: await blank().png().toBuffer() },
    { name: "again.png", mimeType: "image/png", buffer: await picture(1).png().toBuffer() },
  ]);
  await see("1 of 2 listed.");
  await see(/blank.png: .*unfit for matching/);
  await see("Match: again.png, at distance 0.");
}, 120_000);
