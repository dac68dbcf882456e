import {
  COLOUR,
  DISTANCE,
  either,
  type Fields,
  numberIn,
  oneOf,
  SIZE,
  UNIT,
  unless,
} from "./fields.ts";
import { readGravity } from "./gravity.ts";
import { MAX_DPR } from "./limits.ts";
import { readTrim } from "./trim.ts";
import { type Border, type Colour, type Edits, FITS, type Fit, type Sharpen } from "./types.ts";

const BLACK: Colour = [0, 0, 0, 255];
const FACTOR = numberIn(0, 100);
const SHARPEN_AMOUNT = numberIn(0, 10);
const CROPPING_FITS: readonly Fit[] = ["cover", "crop", "aspect-crop"];

/** What each fit that needs a whole box does when it is given one side. */
const ONE_SIDED_FITS: Partial<Record<Fit, Fit>> = {
  cover: "contain",
  crop: "scale-down",
  "aspect-crop": "scale-down",
  pad: "scale-down",
  squeeze: "contain",
};

export const atDpr = (size: number, dpr: number) => Math.max(1, Math.round(size * dpr));

export function readDpr(fields: Fields, warnings: string[]): number | undefined {
  const dpr = fields.get("dpr", numberIn(0.01, 10));
  if (dpr === undefined || dpr <= MAX_DPR) return dpr;
  warnings.push(`dpr is at most ${MAX_DPR}: that was used`);
  return MAX_DPR;
}

export const readWidth = (fields: Fields) =>
  fields.group("width").get("mode", either(SIZE, oneOf("auto")));

function readFit(fields: Fields, sidesGiven: number, warnings: string[]): Fit | undefined {
  const group = fields.group("fit");
  const upscale = oneOf("interpolate", "generate");
  if ((group.get("upscale", upscale) ?? fields.get("upscale", upscale)) === "generate") {
    warnings.push("Generative upscaling is not available: upscale=interpolate was used");
  }
  const fit = group.get("mode", oneOf(...FITS)) ?? "scale-down";
  const oneSided = sidesGiven < 2 ? ONE_SIDED_FITS[fit] : undefined;
  if (oneSided) warnings.push(`fit=${fit} needs both width and height`);
  return sidesGiven === 0 ? undefined : unless(oneSided ?? fit, "scale-down");
}

function readOrientation(fields: Fields): Pick<Edits, "mirror" | "rotate"> {
  const flip = fields.get("flip", oneOf("h", "v", "hv", "vh")) ?? "";
  const degrees = Number(fields.get("rotate", oneOf("0", "90", "180", "270", "360")) ?? 0);
  // A vertical flip is a horizontal one and half a turn.
  const total = (degrees + (flip.includes("v") ? 180 : 0)) % 360;
  return {
    mirror: flip.length === 1 || undefined,
    rotate: ([90, 180, 270] as const).find((turn) => turn === total),
  };
}

function readSharpen(sharpen: Fields): Sharpen | undefined {
  const mode = sharpen.get("mode", either(SHARPEN_AMOUNT, oneOf("gaussian")));
  const sigma = sharpen.get("sigma", numberIn(0.01, 5)) ?? (mode === "gaussian" ? 1 : undefined);
  const implied = typeof mode === "number" ? mode : Number(sigma !== undefined);
  const amount = sharpen.get("amount", SHARPEN_AMOUNT) ?? implied;
  const threshold = sharpen.get("threshold", numberIn(0, 255)) ?? 0;
  return amount > 0 ? { amount, sigma, threshold } : undefined;
}

function readBorder(border: Fields, dpr: number): Border | undefined {
  const width = border.get("width", DISTANCE) ?? border.get("mode", DISTANCE) ?? 0;
  const side = (name: string) => Math.round((border.get(name, DISTANCE) ?? width) * dpr);
  const sides = {
    top: side("top"),
    right: side("right"),
    bottom: side("bottom"),
    left: side("left"),
  };
  const colour = border.get("color", COLOUR) ?? BLACK;
  return Object.values(sides).some((pixels) => pixels > 0) ? { ...sides, colour } : undefined;
}

/** Reads the options that the main picture and overlays have in common, with `dpr` applied. */
export function readEdits(fields: Fields, dpr: number, warnings: string[]): Edits {
  const width = readWidth(fields);
  const height = fields.get("height", SIZE);
  const fit = readFit(fields, Number(width !== undefined) + Number(height !== undefined), warnings);
  const anyGravity = readGravity(fields.group("gravity"));
  const gravity = fit && CROPPING_FITS.includes(fit) ? anyGravity : undefined;
  const zoom = unless(fields.get("zoom", UNIT), 0);
  if (fields.get("segment", oneOf("foreground"))) {
    warnings.push("Background removal is not available: segment was ignored");
  }
  const factor = (key: string) => unless(fields.get(key, FACTOR) || 1, 1);
  return {
    ...readTrim(fields.group("trim"), dpr),
    ...readOrientation(fields),
    width: typeof width === "number" ? atDpr(width, dpr) : undefined,
    height: height && atDpr(height, dpr),
    fit,
    gravity,
    zoom: gravity === "face" ? zoom : undefined,
    blur: unless(fields.get("blur", numberIn(0, 250)), 0),
    sharpen: readSharpen(fields.group("sharpen")),
    brightness: factor("brightness"),
    contrast: factor("contrast"),
    gamma: factor("gamma"),
    saturation: unless(fields.get("saturation", FACTOR), 1),
    background: fields.get("background", COLOUR),
    border: readBorder(fields.group("border"), dpr),
  };
}
