/** Turns a planned job into a file of one format. */

import type { TransformedImage } from "@selvedge/image-url";
import { tuneEncoding } from "./auto-quality.ts";
import { fitsInMemory, jobNeeds, reserveForJob } from "./budget.ts";
import { tooLarge } from "./bytes.ts";
import { classicFormat, encodingAs } from "./choose-format.ts";
import { displayP3 } from "./colour/profile.ts";
import type { Picture } from "./engine/core.ts";
import type { Engines } from "./engine/engines.ts";
import type { Encoding } from "./formats/format.ts";
import { outputFor } from "./formats/index.ts";
import { selectMetadata } from "./metadata/policy.ts";
import type { Job } from "./plan.ts";
import { startRendering } from "./render.ts";
import { toResult } from "./result.ts";

/** With no `requested` encoding, a classic one is used, which may depend on the finished pixels. */
export function produce(engines: Engines, job: Job, requested?: Encoding): TransformedImage {
  const { source, edits, layout } = job.main;
  const finish = (file: Uint8Array, { format, p3 }: Encoding) =>
    toResult(file, format, layout.size, {
      ...selectMetadata(source, edits.metadata),
      profile: p3 ? displayP3() : undefined,
    });
  const expected = requested ?? encodingAs(job, classicFormat(job));
  reserveForJob(engines, job, expected);
  const core = engines.get("core");
  const { animation } = source;
  const start = () => startRendering(engines, job, expected.p3);
  const tuned = (picture: Picture, plain: Encoding) => {
    const encoding = tuneEncoding(engines, picture, plain);
    if (encoding.quality < 100 || fitsInMemory(jobNeeds(job, encoding))) return encoding;
    // Text is better off as a PNG than with halved chroma, but an animation would become a GIF.
    if (job.frames > 1) return plain;
    throw tooLarge("The picture is too large to keep its full chroma in this format");
  };
  const isAuto = edits.quality === "auto";

  const { writer } = outputFor(expected.format);
  if (writer.animation && animation && job.frames > 1) {
    const encoding = isAuto ? tuned(start()(), expected) : expected;
    return finish(writer.animation(engines, start(), animation, encoding), encoding);
  }
  let picture = start()();
  if (expected.held) core.call("hold", picture.handle);
  let encoding =
    requested ?? encodingAs(job, classicFormat(job, core.call("is_opaque", picture.handle) === 1));
  if (isAuto) encoding = tuned(picture, encoding);
  if (isAuto && !expected.held) picture = start()();
  return finish(outputFor(encoding.format).writer.still(engines, picture, encoding), encoding);
}

/** Nothing if the job is too large for `format`, whether that is foreseen or found on the way. */
export const produceIfItFits = (engines: Engines, job: Job, format: Encoding["format"]) =>
  engines.attempt(() => produce(engines, job, encodingAs(job, format)));
