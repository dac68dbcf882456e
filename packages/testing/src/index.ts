export { launchBrowser } from "./browser.ts";
export { runCli } from "./cli.ts";
export { sharedPath, temporaryFolder } from "./folders.ts";
export { startOrigin, type TestOrigin } from "./origin.ts";
export { seededRandom } from "./random.ts";
export { startSelvedge, type TestSelvedge } from "./selvedge.ts";
