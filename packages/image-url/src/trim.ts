import { badOptions } from "./errors.ts";
import { COLOUR, DISTANCE, either, type Fields, type Kind, numberIn, oneOf } from "./fields.ts";
import type { AreaTrim, ColourTrim, Edits, Length } from "./types.ts";

/** As on Cloudflare, the option runs from 0, any colour, to this: the very same. */
const EXACT = 255;
/** Enough to see through JPEG noise in a flat border. */
const DEFAULT_TOLERANCE = 245;
const SIDES = ["top", "right", "bottom", "left"] as const;
const PERCENT = numberIn(0, 100);

const lengthAt = (dpr: number): Kind<Length> => ({
  expected: "pixels, a fraction below 1 or a percentage such as 10p",
  read(text) {
    if (/p$/i.test(text)) {
      const percent = PERCENT.read(text.slice(0, -1));
      return percent === undefined ? undefined : { fraction: percent / 100 };
    }
    const value = DISTANCE.read(text);
    if (value === undefined) return undefined;
    return value < 1 ? { fraction: value } : { pixels: Math.round(value * dpr) };
  },
});

const fourSides = (length: Kind<Length>): Kind<Length[]> => ({
  expected: "four lengths as top;right;bottom;left",
  read(text) {
    const lengths = text.split(";").map((part) => length.read(part.trim() || "0"));
    return lengths.length === 4 && lengths.every((side) => side !== undefined)
      ? lengths
      : undefined;
  },
});

const isZero = (length: Length) => ("pixels" in length ? length.pixels : length.fraction) === 0;

function readArea(trim: Fields, length: Kind<Length>, sides: Length[]): AreaTrim | undefined {
  const area: AreaTrim = {};
  for (const [index, side] of SIDES.entries()) {
    const value = trim.get(side, length) ?? sides[index];
    if (value && !isZero(value)) area[side] = value;
  }
  for (const side of ["width", "height"] as const) {
    const value = trim.get(side, length);
    if (value && isZero(value)) throw badOptions(`Option ${trim.name(side)} must be above 0`);
    if (value) area[side] = value;
  }
  return Object.keys(area).length > 0 ? area : undefined;
}

function readColour(settings: Fields): ColourTrim {
  return {
    colour: settings.get("color", COLOUR),
    tolerance:
      EXACT - Math.round(settings.get("tolerance", numberIn(0, EXACT)) ?? DEFAULT_TOLERANCE),
    keep: Math.round(settings.get("keep", DISTANCE) ?? 0),
  };
}

export function readTrim(trim: Fields, dpr: number): Pick<Edits, "areaTrim" | "colourTrim"> {
  const length = lengthAt(dpr);
  const mode = trim.get("mode", either(oneOf("area", "border", "color"), fourSides(length)));
  const areaTrim = readArea(trim, length, Array.isArray(mode) ? mode : []);
  if (trim.has("border")) {
    const border = trim.group("border");
    const enabled = border.get("mode", oneOf("true", "false")) !== "false";
    return { areaTrim, colourTrim: enabled ? readColour(border) : undefined };
  }
  const byColour = mode === "border" || mode === "color" || trim.has("color");
  return { areaTrim, colourTrim: byColour ? readColour(trim) : undefined };
}
