import { measureEviction } from "./eviction.ts";
import { measureHits } from "./hits.ts";
import { measureStreaming } from "./streaming.ts";

const PARTS = { eviction: measureEviction, hits: measureHits, streaming: measureStreaming };
const [only] = process.argv.slice(2);
for (const [name, measure] of Object.entries(PARTS)) if (!only || only === name) await measure();
