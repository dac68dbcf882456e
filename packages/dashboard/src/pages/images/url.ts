import { parseOptions, type Size } from "@selvedge/image-url";
import { InputError } from "../../kit/problems.ts";

/** The options that have a control of their own, in the order that they take in the URL. */
export const OPTION_NAMES = [
  "width",
  "height",
  "fit",
  "gravity",
  "format",
  "quality",
  "rotate",
  "sharpen",
  "blur",
] as const;

export type ImageOptions = Partial<Record<(typeof OPTION_NAMES)[number] | "more", string>>;

const SRCSET_WIDTHS = [320, 640, 960, 1280, 1920];

function optionList(options: ImageOptions): string {
  const named = OPTION_NAMES.flatMap((name) => (options[name] ? [`${name}=${options[name]}`] : []));
  const more = options.more?.trim().replace(/\s*,\s*/g, ",");
  // A colour's # would start the fragment, and a space would end a srcset candidate.
  const list = [...named, more]
    .filter(Boolean)
    .join()
    .replace(/[#?\s]/g, encodeURIComponent);
  return list || "fit=scale-down";
}

export function imageUrl(source: string, options: ImageOptions): string {
  const path = source.trim().replace(/^\/+/, "").replace(/\s/g, encodeURIComponent);
  return `/_edge/image/${optionList(options)}/${path}`;
}

/** What Selvedge would refuse in each control's value. */
export function mistakesIn(options: ImageOptions): InputError | undefined {
  const problems = Object.entries(options).flatMap(([name, value]) => {
    try {
      parseOptions(optionList({ [name]: value }));
      return [];
    } catch (error) {
      return { path: [name], fault: (error as Error).message };
    }
  });
  return problems.length > 0 ? new InputError(problems) : undefined;
}

/** Takes out of `more` what would override a size, and says whether any option sets the height. */
function withoutSize({ width, height, more = "", ...others }: ImageOptions) {
  const entries = more.split(/,(?![^(]*\))/);
  const kept = entries.filter((entry) => !/^\s*(w|width|h|height|dpr)\s*=/i.test(entry));
  const hasHeight = Boolean(height) || entries.some((entry) => /^\s*(h|height)\s*=/i.test(entry));
  return { options: { ...others, more: kept.join() }, hasHeight };
}

/** Describes the picture as it is trimmed and turned, but not resized. */
export function fullSizeUrl(source: string, chosen: ImageOptions): string {
  const { options } = withoutSize(chosen);
  return imageUrl(source, { ...options, more: `${options.more},format=json` });
}

/** Candidates in the shape of `result`, up to the largest that the `full` picture can fill. */
export function srcset(source: string, chosen: ImageOptions, full: Size, result: Size): string {
  const { options, hasHeight } = withoutSize(chosen);
  const ratio = result.height / result.width;
  const widest = hasHeight ? Math.min(full.width, Math.round(full.height / ratio)) : full.width;
  return [...new Set(SRCSET_WIDTHS.map((width) => Math.min(width, widest)))]
    .map((width) => {
      const height = hasHeight ? String(Math.ceil(width * ratio)) : undefined;
      return `${imageUrl(source, { ...options, width: String(width), height })} ${width}w`;
    })
    .join(",\n");
}
