import { DEFAULT_QUALITY } from "@selvedge/image-url";
import { fitsInMemory, jobNeeds } from "./budget.ts";
import { isWideGamut } from "./colour/profile.ts";
import type { Encoding } from "./formats/format.ts";
import { gif } from "./formats/gif.ts";
import { outputFor } from "./formats/index.ts";
import { suitsProgressive } from "./formats/jpeg.ts";
import { png } from "./formats/png.ts";
import { areaOf } from "./geometry/orientation.ts";
import { type Job, mayBeTranslucent } from "./plan.ts";

/** Being held lets a grey JPEG be written without chroma, and spares `quality=auto` a decode. */
const MAX_HELD_AREA = 4_000_000;
/** From this quality up, colour keeps its full resolution. */
const FULL_CHROMA_QUALITY = 90;

export function encodingAs(job: Job, format: Encoding["format"]): Encoding {
  const {
    source,
    edits,
    layout: { size },
  } = job.main;
  const quality = edits.quality === "auto" ? undefined : edits.quality;
  const encoding: Encoding = {
    format: format === "jpeg" && !suitsProgressive(size) ? "baseline-jpeg" : format,
    quality: quality ?? DEFAULT_QUALITY,
    fullChroma: (quality ?? DEFAULT_QUALITY) >= FULL_CHROMA_QUALITY,
    palette: quality !== undefined && quality < 100,
    held: true,
    translucent: mayBeTranslucent(job),
    p3: outputFor(format).writer.carriesP3 && isWideGamut(source.profile),
  };
  if (job.frames > 1 || format === "gif") return encoding;
  const gains =
    format === "png" ||
    ((format.endsWith("jpeg") || edits.quality === "auto") && areaOf(size) <= MAX_HELD_AREA);
  return { ...encoding, held: gains && fitsInMemory(jobNeeds(job, encoding)) };
}

/** The format that every client shows: the source's own, if it is one, and can hold the result. */
export function classicFormat(job: Job, opaque = !mayBeTranslucent(job)): Encoding["format"] {
  const { format } = job.main.source;
  if (job.frames > 1 || format === gif) return "gif";
  return opaque && format !== png ? "jpeg" : "png";
}
