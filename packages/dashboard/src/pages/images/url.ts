import { parseOptions } from "@selvedge/image-url";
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

interface Size {
  width: number;
  height: number;
}

/** Candidates in the shape of `result`, up to the largest that the original can fill. */
export function srcset(
  source: string,
  options: ImageOptions,
  original: Size,
  result: Size,
): string {
  const isTurned = Number(options.rotate) % 180 === 90;
  const [across, down] = isTurned
    ? [original.height, original.width]
    : [original.width, original.height];
  const ratio = result.height / result.width;
  const widest = options.height ? Math.min(across, Math.round(down / ratio)) : across;
  return [...new Set(SRCSET_WIDTHS.map((width) => Math.min(width, widest)))]
    .map((width) => {
      const height = options.height && String(Math.ceil(width * ratio));
      return `${imageUrl(source, { ...options, width: String(width), height })} ${width}w`;
    })
    .join(",\n");
}
