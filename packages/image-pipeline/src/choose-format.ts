import { DEFAULT_QUALITY } from "@selvedge/image-url";
import { fitsInMemory, jobNeeds, reserveForDecoding } from "./budget.ts";
import { isWideGamut } from "./colour/profile.ts";
import { isOpaque } from "./decode.ts";
import type { Engines } from "./engine/engines.ts";
import type { Encoding } from "./formats/format.ts";
import { gif } from "./formats/gif.ts";
import { outputFor } from "./formats/index.ts";
import { suitsProgressive } from "./formats/jpeg.ts";
import { png } from "./formats/png.ts";
import { areaOf } from "./geometry/orientation.ts";
import { addsTransparency, type Job, mayBeTranslucent } from "./plan.ts";

/** All that a JPEG gains from being held is that a grey picture is written without chroma. */
const MAX_HELD_JPEG_AREA = 4_000_000;

export function encodingAs(job: Job, format: Encoding["format"]): Encoding {
  const {
    source,
    edits: { quality },
    layout: { size },
  } = job.main;
  const encoding: Encoding = {
    format: format === "jpeg" && !suitsProgressive(size) ? "baseline-jpeg" : format,
    quality: quality ?? DEFAULT_QUALITY,
    palette: quality !== undefined && quality < 100,
    held: true,
    translucent: mayBeTranslucent(job),
    p3: outputFor(format).writer.carriesP3 && isWideGamut(source.profile),
  };
  if (job.frames > 1 || format === "gif") return encoding;
  const gains = format === "png" || (format.endsWith("jpeg") && areaOf(size) <= MAX_HELD_JPEG_AREA);
  return { ...encoding, held: gains && fitsInMemory(jobNeeds(job, encoding)) };
}

/** Nothing if the job is too large for that format. */
export function fittingEncoding(
  engines: Engines,
  job: Job,
  format: Encoding["format"],
): Encoding | undefined {
  const encoding = encodingAs(job, format);
  if (fitsInMemory(jobNeeds(job, encoding))) return encoding;
  // Screenshots have an alpha channel that they do not use. Finding that out costs a decode.
  const opaque = { ...encoding, translucent: false };
  if (job.frames > 1 || addsTransparency(job) || !fitsInMemory(jobNeeds(job, opaque)))
    return undefined;
  reserveForDecoding(engines, job.main.source);
  return isOpaque(engines, job.main.source) ? opaque : undefined;
}

/** The format that every client shows: the source's own, if it is one, and can hold the result. */
export function classicFormat(job: Job, opaque = !mayBeTranslucent(job)): Encoding["format"] {
  const { format } = job.main.source;
  if (job.frames > 1 || format === gif) return "gif";
  return opaque && format !== png ? "jpeg" : "png";
}
