import { WORKER_NAMES } from "@selvedge/cli/workers";
import { buildWasm } from "./build-wasm.ts";
import { buildWorkers } from "./build-workers.ts";

await buildWasm({ lab: process.argv.includes("--lab") });
await buildWorkers(WORKER_NAMES);
