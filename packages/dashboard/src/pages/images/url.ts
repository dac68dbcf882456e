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

/** Candidates up to the source's own width, each with the aspect ratio that was asked for. */
export function srcset(source: string, options: ImageOptions, sourceWidth = Infinity): string {
  const widths = new Set(SRCSET_WIDTHS.map((width) => Math.min(width, sourceWidth)));
  const ratio = Number(options.height) / Number(options.width);
  return [...widths]
    .map((width) => {
      const height = ratio > 0 && ratio < Infinity ? String(Math.round(width * ratio)) : undefined;
      return `${imageUrl(source, { ...options, width: String(width), height })} ${width}w`;
    })
    .join(",\n");
}
