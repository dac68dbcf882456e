import { cache } from "./cache/index.ts";
import { firewall } from "./firewall/index.ts";
import { html } from "./html/index.ts";
import { images } from "./images/index.ts";
import { origin } from "./origin/index.ts";
import { record } from "./record/index.ts";
import { reserved } from "./reserved/index.ts";
import { screen } from "./screen/index.ts";
import type { Handler, Stage } from "./visit.ts";

/** A request goes down this list to the origin, and its response comes back up. */
const STAGES: Stage[] = [
  reserved, // Selvedge's own routes: first, so that no rule can lock the admin out
  record, // analytics, once the response is known
  firewall, // attack score, rules and rate limits
  screen, // images against hash lists
  html, // the Web Vitals beacon and image URLs
  images, // resizing and Polish
  cache,
];

export const pipeline = STAGES.reduceRight<Handler>(
  (next, stage) => (visit) => stage(visit, next),
  origin,
);
