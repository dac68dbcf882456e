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

export function imageUrl(source: string, options: ImageOptions): string {
  const named = OPTION_NAMES.flatMap((name) => (options[name] ? [`${name}=${options[name]}`] : []));
  // A colour's # would start the fragment, and a space would end a srcset candidate.
  const more = options.more
    ?.trim()
    .replace(/\s*,\s*/g, ",")
    .replace(/[#?\s]/g, encodeURIComponent);
  const list = [...named, more].filter(Boolean).join() || "fit=scale-down";
  return `/_edge/image/${list}/${source.trim().replace(/^\/+/, "").replace(/\s/g, encodeURIComponent)}`;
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
