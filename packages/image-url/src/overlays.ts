import { readDpr, readEdits, readWidth } from "./edits.ts";
import { badOptions } from "./errors.ts";
import { type Fields, numberIn, oneOf, TEXT, UNIT, unless } from "./fields.ts";
import { MAX_OVERLAYS, MAX_PIXELS } from "./limits.ts";
import { percentDecode } from "./percent.ts";
import { COMPOSITES, type Overlay } from "./types.ts";

const OFFSET = numberIn(-MAX_PIXELS, MAX_PIXELS);
const REPEATS = { true: "both", false: undefined, x: "x", y: "y" } as const;

function readOverlay(entry: Fields, warnings: string[]): Overlay {
  const url = entry.get("url", TEXT);
  if (url === undefined) throw badOptions("Each entry of draw needs a url");
  if (readWidth(entry) === "auto") throw badOptions("Option draw.width cannot be auto");
  for (const [near, far] of [
    ["left", "right"],
    ["top", "bottom"],
  ] as const) {
    if (entry.has(near) && entry.has(far)) {
      throw badOptions(`An entry of draw cannot have both ${near} and ${far}`);
    }
  }
  const offset = (side: string) => {
    const pixels = entry.get(side, OFFSET);
    return pixels && Math.round(pixels);
  };
  return {
    ...readEdits(entry, readDpr(entry, warnings) ?? 1, warnings),
    // A URL with commas or parentheses has to be encoded twice, which leaves it with no slash.
    url: url.includes("/") ? url : percentDecode(url),
    top: offset("top"),
    right: offset("right"),
    bottom: offset("bottom"),
    left: offset("left"),
    opacity: unless(entry.get("opacity", UNIT), 1),
    repeat: REPEATS[entry.get("repeat", oneOf("true", "false", "x", "y")) ?? "false"],
    composite: unless(entry.get("composite", oneOf(...COMPOSITES)), "over"),
  };
}

export function readOverlays(fields: Fields, warnings: string[]): Overlay[] | undefined {
  const entries = fields.groups("draw");
  if (entries.length > MAX_OVERLAYS) {
    throw badOptions(`Option draw has ${entries.length} entries; the limit is ${MAX_OVERLAYS}`);
  }
  const pictures = entries.filter((entry) => entry.has("url") || !entry.has("text"));
  if (pictures.length < entries.length) warnings.push("Text overlays are not available: left out");
  return pictures.length > 0 ? pictures.map((entry) => readOverlay(entry, warnings)) : undefined;
}
