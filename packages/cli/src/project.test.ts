import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "@selvedge/config";
import { temporaryFolder } from "@selvedge/testing";
import { afterAll, expect, test } from "vitest";
import { configuredData, loadProject, missingSecrets, secretsFor } from "./project.ts";

const folder = temporaryFolder();
afterAll(folder.remove);

function load(text, flags) {
  const file = join(folder.path, "selvedge.toml");
  writeFileSync(file, text);
  return loadProject(file, flags);
}

const CLEAN = `origin = "https://origin.example.com"
data = "kept"

[apis.github]
spec = "specs/github.json"
bearer_env = "GITHUB_TOKEN"
`;

test("flags win over the file, and paths are relative to it", async () => {
  const project = await load(CLEAN, { origin: "http://localhost:3000", port: undefined });
  expect(project.config).toMatchObject({ origin: "http://localhost:3000", port: 8787 });
  expect(configuredData(project)).toBe(join(folder.path, "kept"));
});

test("a file with a BOM and CRLF reads like a clean one", async () => {
  const clean = await load(CLEAN);
  expect(await load(`\uFEFF\r\n${CLEAN.replaceAll("\n", "\r\n")}`)).toEqual(clean);
});

test("a pasted name or URL loses its spaces and its final dot", async () => {
  const { config } = await load(`origin = "http://127.0.0.1:8000 "
hosts = [" Example.com.", "*.example.com."]
admin_hosts = ["edge.example.com."]`);
  expect(config).toMatchObject({
    origin: "http://127.0.0.1:8000",
    hosts: ["example.com", "*.example.com"],
    admin_hosts: ["edge.example.com"],
  });
});

test("Workers can parse the parsed configuration again", async () => {
  const { config } = await load(CLEAN);
  expect(parseConfig(JSON.parse(JSON.stringify(config)), "CONFIG")).toEqual(config);
});

test.each([
  ['origin = "example.com"', "origin: expected an http:// or https:// URL"],
  ['origin = "https://user:hunter2@example.com"', "origin: a URL must not hold credentials"],
  ['Origin = "https://example.com"', "Origin: unknown key (keys are lower case"],
  ['port = "80"', "port: Invalid input: expected number"],
  ['admin_hosts = ["https://a.example"]', "admin_hosts[0]: expected a host name"],
  ['[apis.a]\nspec = "a.json"\nbearer = "hunter2"', "apis.a.bearer: unknown key"],
  ['[apis.a]\nspec = "a.json"\nbearer_env = "sk-hunter2"', "apis.a.bearer_env: expected the name"],
  ["\norigin = hunter2", "selvedge.toml:2:10"],
  ["port = 80\norigin = “hunter2”", "2:10: Invalid TOML document: invalid value. Retype"],
  ["port =\u00a080", "curly quotes or no-break spaces"],
  [Buffer.from("\uFEFFport = 80", "utf16le"), "is not UTF-8 text"],
  ['[images]\nhosts = ["example.com"]', "images.hosts: unknown key (it belongs above the first"],
  ['hosts = ["café.example"]', "hosts[0]: expected the name's ASCII form"],
  ['[codemode.edge]\napprove = ["* */rulesets/phases/*"]', "a ruleset has several paths"],
])("%j is refused by key, without its value", async (text, message) => {
  const error = await load(text).catch((caught) => caught);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("hunter2");
});

test("a bad flag and a missing file are named", async () => {
  await expect(load("", { port: 70_000 })).rejects.toThrow(/^--port: /);
  await expect(loadProject("absent.toml")).rejects.toThrow(/absent.toml.*no such file/);
});

test("a secret goes only to the Worker that uses it", async () => {
  const project = { ...(await load(CLEAN)), env: { GITHUB_TOKEN: "value", OTHER: "unrelated" } };
  expect(secretsFor("mcp", project)).toEqual({ SECRET_GITHUB_TOKEN: "value" });
  expect(secretsFor("sandbox", project)).toEqual({});
  expect(secretsFor("gateway", project)).toEqual({});
  expect(missingSecrets({ ...project, env: {} })).toEqual(["GITHUB_TOKEN"]);
});
