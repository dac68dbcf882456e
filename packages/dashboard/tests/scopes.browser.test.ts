import { AREAS, allows } from "@selvedge/contract/scopes";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startBusySite } from "./busy-site.ts";
import { newTab, openTab, signIn } from "./tabs.ts";
import { namesOfButtons, tour, watchLoading } from "./tour.ts";

/** Buttons that change nothing. Those of rankings and filters are not `.button`s. */
const READS =
  /^(CSV|Copy .*|Close|Details|View( items)?|Refresh|Search|Next|Download all|Analyse|Send sample traffic)$/;

/** For each page, the areas that its other buttons write to. */
const WRITES = {
  overview: ["cache", "rules.cache"],
  cache: ["cache.purge", "rules.cache"],
  rules: Object.keys(AREAS).filter((area) => /^rules\.(?!trace)/.test(area)),
  firewall: ["firewall"],
  "hash-lists": ["hash_lists"],
  vitals: ["speed"],
  "page-speed": ["speed"],
  agents: ["tokens"],
  tokens: ["tokens"],
  settings: ["zone", "cache", "images", "firewall", "hash_lists", "speed"],
};

let site;

beforeAll(async () => {
  site = await startBusySite();
});
afterAll(() => site.stop());

/** What each of these tokens, one after another, meets that is refused, broken or empty. */
async function faultsOfEach(scopes) {
  const tab = await newTab(site.edge, { reducedMotion: "reduce" });
  const loaded = watchLoading(tab);
  const refused = [];
  tab.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  const faults = [];
  for (const scope of scopes) {
    await signIn(tab, site.edge, "", await site.edge.createToken(scope));
    await tab.button("Sign out").waitFor();
    const found = [...(await faultsOfTour(tab, loaded, scope)), ...refused.splice(0)];
    faults.push(...found.map((fault) => `${scope}: ${fault}`));
    await tab.button("Sign out").click();
  }
  return faults;
}

async function faultsOfTour(tab, loaded, scope) {
  const faults = [];
  for await (const name of tour(tab, loaded)) {
    const notices = await tab.locator(".notice[role=alert]").allTextContents();
    faults.push(...notices.map((text) => `${name} says ${text}`));
    if ((await tab.getByRole("main").getByRole("region").count()) === 0) {
      faults.push(`${name} is empty`);
    }
    if (WRITES[name.split("/")[0]]?.some((area) => allows([scope], `${area}:write`))) continue;
    const buttons = await namesOfButtons(tab, ".button");
    faults.push(...buttons.filter((each) => !READS.test(each)).map((each) => `${name}: ${each}`));
  }
  return faults;
}

test("a token with one scope is offered nothing that it may not do", {
  timeout: 600_000,
}, async () => {
  const single = Object.keys(AREAS).flatMap((area) => [`${area}:read`, `${area}:write`]);
  // Most of a tour is waiting, so three tabs share the tokens.
  const waiting = ["*:read", ...single].values();
  const faults = await Promise.all([1, 2, 3].map(() => faultsOfEach(waiting)));
  expect(faults.flat()).toEqual([]);
});

test("a token that may only purge purges, and one that may make tokens gives what it has", async () => {
  const { edge } = site;
  const purger = await openTab(edge, "", await edge.createToken("cache.purge:write"));
  await purger.field("URLs or paths").fill("/a.css");
  await purger.button("Purge these").click();
  await purger.getByText("Purged http").waitFor();

  const expires_on = new Date(Date.now() + 7 * 86_400_000);
  const body = { name: "maker", scopes: ["tokens:write", "images:read"], expires_on };
  const maker = await openTab(
    edge,
    "tokens",
    (await edge.api("POST", "/user/tokens", body)).result.value,
  );
  await maker.button("New token").click();
  await maker.field("Name").fill("made");
  const images = maker.getByRole("radiogroup", { name: "Image settings" });
  await images.getByLabel("Read").check();
  expect(await maker.getByRole("radiogroup").allTextContents()).toEqual([
    "NoneReadWrite",
    "NoneRead",
  ]);
  expect(await maker.getByRole("option").allTextContents()).toEqual([
    "In a day",
    "When my own token does",
  ]);
  await maker.button("Create token").click();
  await maker.getByText("Copy the token now").waitFor();
});
