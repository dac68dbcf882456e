import { DEFAULT_QUALITY } from "@selvedge/image-url";
import { fitsInMemory, jobNeeds } from "./budget.ts";
import type { Encoding } from "./encode.ts";
import { suitsProgressive } from "./formats/jpeg.ts";
import type { Job } from "./plan.ts";

const NAMES = { avif: "AVIF", webp: "WebP" };

export function encodingAs({ main }: Job, format: Encoding["format"]): Encoding {
  const { quality } = main.edits;
  return {
    format: format === "jpeg" && !suitsProgressive(main.layout.size) ? "baseline-jpeg" : format,
    quality: quality ?? DEFAULT_QUALITY,
    palette: quality !== undefined && quality < 100,
  };
}

/** The first requested format that suits the job, with a warning for each that does not. */
export function requestedEncoding(job: Job, warnings: string[]): Encoding | undefined {
  for (const format of job.main.edits.formats ?? []) {
    if (format === "json") continue;
    const encoding = encodingAs(job, format);
    if (format !== "avif" && format !== "webp") return encoding;
    if (format === "avif" && job.frames > 1) warnings.push("Animations are not written as AVIF");
    else if (fitsInMemory(jobNeeds(job, encoding))) return encoding;
    else warnings.push(`The image is too large for ${NAMES[format]}`);
  }
  return undefined;
}

/** The format that every client shows: the source's own, if it is one, and can hold the result. */
export function classicEncoding(job: Job, opaque: boolean): Encoding {
  const { format } = job.main.source;
  if (job.frames > 1) return encodingAs(job, "gif");
  if (format === "gif" || format === "png") return encodingAs(job, format);
  return encodingAs(job, opaque ? "jpeg" : "png");
}
