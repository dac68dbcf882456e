import { measureHits } from "./hits.ts";
import { measureStreaming } from "./streaming.ts";

await measureHits();
await measureStreaming();
