import { measureCpu } from "./cpu.ts";
import { measureLoading } from "./loading.ts";

// `./run bench pages [cpu | loading [ROUNDS]]`. Loading needs Chromium and `tests/apps/install`.
const [part, rounds = "3"] = process.argv.slice(2);
if (part !== "loading") await measureCpu();
if (part !== "cpu") await measureLoading(Number(rounds));
