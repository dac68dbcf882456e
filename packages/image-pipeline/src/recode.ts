/** Results whose pixels are exactly those of the source. */

import type { MetadataPolicy, TransformedImage } from "@selvedge/image-url";
import { reserve, reserveForJob, transcodingNeeds } from "./budget.ts";
import { checkResultLength } from "./bytes.ts";
import { encodingAs } from "./choose-format.ts";
import { FULL_SIZE, openSource, readFrame } from "./decode.ts";
import type { Engines } from "./engine/engines.ts";
import { outputFor } from "./formats/index.ts";
import { copyJpegProfile, jpeg, suitsProgressive } from "./formats/jpeg.ts";
import { copyGainMap } from "./formats/jpeg-gain-map.ts";
import { copyPngColourSpace } from "./formats/png.ts";
import { turnSize } from "./geometry/orientation.ts";
import { selectMetadata, selectUnturnedMetadata } from "./metadata/policy.ts";
import { planJob } from "./plan.ts";
import { toResult } from "./result.ts";
import type { Source } from "./source.ts";

/** A PNG, GIF or WebP as it is, but for its metadata. */
export function passOn(source: Source, policy?: MetadataPolicy): TransformedImage {
  checkResultLength(source.file.length);
  return {
    bytes:
      source.format.withMetadata?.(source.file, selectUnturnedMetadata(source, policy)) ??
      source.file,
    contentType: source.format.mediaType,
    ...turnSize(source, source.orientation),
    warnings: [],
  };
}

/** The same coefficients, better coded. They stay unturned and in the source's colour space. */
export function recodeJpeg(
  engines: Engines,
  source: Source,
  policy?: MetadataPolicy,
): TransformedImage {
  const task = `Recoding the ${source.width}x${source.height} image`;
  reserve(engines, transcodingNeeds(source), task);
  const core = engines.get("core");
  const progressive = suitsProgressive(source);
  core.inputs = [source.file];
  const recoded = core.outputOf(() => core.call("transcode_jpeg", Number(progressive)));
  const file = jpeg.withMetadata(
    copyJpegProfile(source.file, recoded),
    selectUnturnedMetadata(source, policy),
  );
  const format = progressive ? "jpeg" : "baseline-jpeg";
  return toResult(copyGainMap(source.file, file), format, turnSize(source, source.orientation), {});
}

/** A still PNG of at most 8 bits, in its smallest colour type and its own colour space. */
export function recodePng(engines: Engines, source: Source): TransformedImage | undefined {
  const job = planJob(engines, source, {}, []);
  const encoding = encodingAs(job, "png");
  reserveForJob(engines, job, encoding);
  openSource(engines, source, FULL_SIZE, "own");
  const picture = readFrame(engines, job.main.layout.view);
  if (encoding.held) engines.get("core").call("hold", picture.handle);
  const file = copyPngColourSpace(
    source.file,
    outputFor("png").writer.still(engines, picture, encoding),
  );
  return file && toResult(file, "png", picture, selectMetadata(source));
}
