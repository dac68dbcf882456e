import { hashOf } from "@selvedge/analytics";
import { isLocal } from "@selvedge/config";
import { rewriteImageUrls } from "@selvedge/contract/image-delivery";
import {
  experimentGroup,
  PAGE_REWRITES,
  type PageRewrite,
  speedExperiment,
  webVitals,
} from "@selvedge/contract/speed";
import * as rewrites from "@selvedge/page-speed";
import { wantsOriginal } from "../../upstream/headers.ts";
import type { RoutedVisit } from "../../visit.ts";
import { imageMeasurer } from "./image-sizes.ts";
import { largestImageOf } from "./largest-images.ts";

/** What is to be done to the response, if it turns out to be a page. */
export interface Plan {
  hasBeacon: boolean;
  hasImageUrls: boolean;
  rewrites: PageRewrite[];
  /** The group of the experiment that this view is in. */
  group?: string | undefined;
  largestImage?: string | undefined;
}

export const VERSIONS = rewrites.LOADER_SCRIPT.version + rewrites.IMAGES_SCRIPT.version;
/** A page that a script fetches ends up inside another, where our scripts would not run. */
const NAVIGATIONS = ["document", "iframe", "frame"];

/** Undefined if nothing is switched on. `heldMarks` are those of the copies that the client has. */
export function planOf(visit: RoutedVisit, heldMarks: string[]): Plan | undefined {
  const { zone, route, request, env } = visit;
  const setting = zone.read(rewriteImageUrls);
  const hasImageUrls = setting === "on" || (setting === "auto" && !isLocal(env));
  const hasBeacon = zone.read(webVitals) === "on";
  const on = PAGE_REWRITES.filter((each) => zone.read(each) === "on").map(({ id }) => id);
  if (!hasImageUrls && !hasBeacon && on.length === 0) return undefined;
  if (wantsOriginal(request)) return undefined;

  const plain = { hasBeacon, hasImageUrls, rewrites: [] };
  if (!NAVIGATIONS.includes(request.headers.get("sec-fetch-dest") ?? "document")) return plain;
  const planWith = (rewrites: PageRewrite[], group?: string): Plan => {
    const largestImage = rewrites.includes("preload_lcp") ? largestImageOf(visit) : undefined;
    return { ...plain, rewrites, group, largestImage };
  };
  const experiment = zone.read(speedExperiment);
  if (!experiment || !hasBeacon || route.settings?.[experiment.rewrite]) return planWith(on);

  const { rewrite, percent } = experiment;
  const others = on.filter((id) => id !== rewrite);
  const control = planWith(others, experimentGroup(rewrite, "off"));
  const trial = planWith([...others, rewrite], experimentGroup(rewrite, "on"));
  // Drawing again would give the smaller group fewer 304s, and so slower pages.
  const held = [control, trial].find((plan) => heldMarks.includes(markOf(plan)));
  return held ?? (Math.random() * 100 < percent ? trial : control);
}

/** Whether a page that a script fetches may differ from one that is navigated to. */
export function dependsOnDestination({ zone }: RoutedVisit): boolean {
  return PAGE_REWRITES.some((each) => zone.read(each) === "on") || !!zone.read(speedExperiment);
}

export function markOf(plan: Plan): string {
  return hashOf(VERSIONS + JSON.stringify(plan)).toString(36);
}

/** In the order in which each must see an element. */
export function rewritesOf(visit: RoutedVisit, plan: Plan): rewrites.Rewrite[] {
  const largest = plan.largestImage ? rewrites.largestImage(plan.largestImage) : undefined;
  return [
    plan.hasImageUrls && rewrites.imageUrls,
    largest?.mark,
    plan.rewrites.includes("responsive_images") && rewrites.responsiveImages(imageMeasurer(visit)),
    largest?.link,
    plan.rewrites.includes("rocket_loader") && rewrites.rocketLoader,
    plan.hasBeacon && rewrites.beacon(plan.group),
  ].filter((each) => !!each);
}
