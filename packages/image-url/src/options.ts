import { readDpr, readEdits, readWidth } from "./edits.ts";
import { badOptions } from "./errors.ts";
import { either, Fields, numberIn, oneOf, SIZE, unless } from "./fields.ts";
import { MAX_OPTIONS_LENGTH } from "./limits.ts";
import { readOverlays } from "./overlays.ts";
import { percentDecode } from "./percent.ts";
import { parseSyntax } from "./syntax.ts";
import {
  type AutoWidth,
  type ImageOptions,
  METADATA_POLICIES,
  OUTPUT_FORMATS,
  type OutputFormat,
  type Transform,
} from "./types.ts";

const NAMED_QUALITIES = { low: 50, "medium-low": 65, "medium-high": 80, high: 90 } as const;
const QUALITY = either(numberIn(1, 100), oneOf("low", "medium-low", "medium-high", "high", "auto"));
const FORMAT = oneOf("auto", ...OUTPUT_FORMATS, "jpg", "png-force", "svg");
const DEFAULT_AUTO_WIDTH: AutoWidth = {
  mobile: 768,
  desktop: 1200,
  breakpoints: [320, 768, 960, 1200],
};

function readQuality(fields: Fields, key: string): Transform["quality"] {
  const quality = fields.get(key, QUALITY);
  if (quality === "auto") return quality;
  return typeof quality === "string" ? NAMED_QUALITIES[quality] : quality && Math.round(quality);
}

function readAutoWidth(width: Fields): AutoWidth {
  return {
    mobile: width.get("mobile", SIZE) ?? DEFAULT_AUTO_WIDTH.mobile,
    desktop: width.get("desktop", SIZE) ?? DEFAULT_AUTO_WIDTH.desktop,
    breakpoints:
      width.list("breakpoints", SIZE)?.sort((a, b) => a - b) ?? DEFAULT_AUTO_WIDTH.breakpoints,
  };
}

function readFormats(fields: Fields): OutputFormat[] | "auto" | undefined {
  const format = fields.group("format").get("mode", FORMAT);
  const fast = fields.get("compression", oneOf("fast"));
  // The classic formats are the quick ones to encode.
  if (fast && (format === "auto" || format === "avif" || format === "webp")) return undefined;
  switch (format) {
    case undefined:
    case "svg":
      return undefined;
    case "auto":
      return format;
    case "avif":
      return ["avif", "webp"];
    case "jpg":
      return ["jpeg"];
    case "png-force":
      return ["png"];
    default:
      return [format];
  }
}

/**
 * Reads the options segment of an image URL, still percent-encoded. Unknown keys are ignored.
 * Throws an `ImageError` that names the option at fault.
 */
export function parseOptions(segment: string): ImageOptions {
  if (segment.length > MAX_OPTIONS_LENGTH) {
    throw badOptions(`The options are longer than ${MAX_OPTIONS_LENGTH} characters`);
  }
  const fields = new Fields(parseSyntax(percentDecode(segment)));
  const warnings: string[] = [];
  const dpr = readDpr(fields, warnings) ?? 1;
  const formats = readFormats(fields);
  const quality = fields.group("quality");
  const transform = {
    ...readEdits(fields, dpr, warnings),
    formats: formats === "auto" ? undefined : formats,
    quality: readQuality(quality, "mode") ?? readQuality(quality, "value"),
    still: fields.get("anim", oneOf("true", "false")) === "false" || undefined,
    metadata: unless(fields.get("metadata", oneOf(...METADATA_POLICIES)), "copyright"),
    overlays: readOverlays(fields, warnings),
  };
  return {
    transform,
    autoFormat: formats === "auto",
    autoWidth:
      readWidth(fields) === "auto" ? { ...readAutoWidth(fields.group("width")), dpr } : undefined,
    slowConnectionQuality:
      readQuality(fields, "slow-connection-quality") ??
      readQuality(quality, "slow-connection-quality"),
    redirectOnError: fields.get("onerror", oneOf("redirect")) !== undefined,
    warnings: [...new Set(warnings)],
  };
}
