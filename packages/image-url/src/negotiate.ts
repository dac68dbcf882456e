import { atDpr } from "./edits.ts";
import type { AutoWidth, ImageOptions, OutputFormat, Transform } from "./types.ts";

type RequestHeaders = Pick<Headers, "get">;

const SLOW_RTT_MS = 150;
const SLOW_DOWNLINK_MBPS = 5;
const SLOW_CONNECTION_TYPES = ["slow-2g", "2g", "3g"];

/** The modern formats that an `Accept` header names, best first. Wildcards promise nothing. */
export function acceptedFormats(accept: string | null): ("avif" | "webp")[] {
  const accepted = (accept ?? "")
    .toLowerCase()
    .split(",")
    .filter((range) => !/;\s*q\s*=\s*0(\.0*)?\s*(;|$)/.test(range))
    .map((range) => range.split(";", 1)[0]?.trim());
  return (["avif", "webp"] as const).filter((format) => accepted.includes(`image/${format}`));
}

const numberOf = (header: string | null) => Number.parseFloat(header ?? "");

function pickWidth({ mobile, desktop, breakpoints }: AutoWidth, headers: RequestHeaders): number {
  const viewport = numberOf(headers.get("Sec-CH-Viewport-Width"));
  if (viewport > 0)
    return breakpoints.find((width) => width >= viewport) ?? Math.max(...breakpoints);
  return /iPhone|Android/.test(headers.get("User-Agent") ?? "") ? mobile : desktop;
}

function isSlow(headers: RequestHeaders): boolean {
  return (
    headers.get("Save-Data")?.toLowerCase() === "on" ||
    SLOW_CONNECTION_TYPES.includes(headers.get("ECT")?.toLowerCase() ?? "") ||
    numberOf(headers.get("RTT")) > SLOW_RTT_MS ||
    numberOf(headers.get("Downlink")) < SLOW_DOWNLINK_MBPS
  );
}

/** Settles the options that depend on the visitor. `vary` names the headers that were consulted. */
export function negotiate(
  options: ImageOptions,
  headers: RequestHeaders,
): { transform: Transform; vary: string[] } {
  const transform = { ...options.transform };
  const vary: string[] = [];
  if (options.autoFormat) {
    vary.push("Accept");
    const formats: OutputFormat[] = acceptedFormats(headers.get("Accept"));
    if (formats.length > 0) transform.formats = formats;
  }
  if (options.autoWidth) {
    vary.push("Sec-CH-Viewport-Width", "User-Agent");
    transform.width = atDpr(pickWidth(options.autoWidth, headers), options.autoWidth.dpr);
  }
  if (options.slowConnectionQuality !== undefined) {
    vary.push("Save-Data", "ECT", "RTT", "Downlink");
    if (isSlow(headers)) transform.quality = options.slowConnectionQuality;
  }
  return { transform, vary };
}
