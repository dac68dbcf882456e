export { startBareWorker } from "./bare-worker.ts";
export { launchBrowser } from "./browser.ts";
export { CLI, runCli, type Server, spawnServer } from "./cli.ts";
export { sharedPath, temporaryFolder } from "./folders.ts";
export { startOrigin, type TestOrigin } from "./origin.ts";
export { seededRandom } from "./random.ts";
export { startSelvedge, type TestSelvedge } from "./selvedge.ts";
