import { polishWebp } from "@selvedge/contract/image-delivery";
import { payloadOf } from "@selvedge/contract/images";
import { mediaTypeOf, parseCacheControl } from "@selvedge/http-cache";
import { type Answer, bodyOfBytes } from "@selvedge/http-cache/engine";
import { acceptedFormats, ImageError, type PolishOptions } from "@selvedge/image-url";
import { bodyIdOf, memoize } from "../../cache.ts";
import { readTimeoutMs } from "../../upstream/send.ts";
import type { RoutedVisit } from "../../visit.ts";
import { describeImage, entityTag, versionOf } from "./headers.ts";
import { InputReader } from "./input.ts";
import { resultOf } from "./service.ts";

/** Larger files are served as they are. The original is held, to fall back on. */
export const MAX_POLISH_BYTES = 16_000_000;

const POLISHED_TYPES = new Map([
  ["image/jpeg", "jpeg"],
  ["image/png", "png"],
  ["image/gif", "gif"],
]);
/** The fields that belong to the new bytes; all others are the original's, as they are now. */
const OWN_FIELDS = ["content-type", "cf-polished", "cf-priority", "cf-priority-change"];
const DIGEST_FIELDS = ["content-md5", "digest", "content-digest", "repr-digest"];

/** Swaps a cached image for a smaller one. Whatever goes wrong, the original is served. */
export async function polished(
  visit: RoutedVisit,
  original: Answer,
  mode: PolishOptions["mode"],
): Promise<Answer> {
  const { headers } = original.head;
  if (!isPolishable(original)) return original;
  await original.body.measure?.();
  if ((original.body.size ?? Infinity) > MAX_POLISH_BYTES) return original;
  const mayBeWebp = visit.zone.read(polishWebp) === "on";
  if (mayBeWebp) headers.append("vary", "Accept");
  const webp = mayBeWebp && acceptedFormats(visit.request.headers.get("accept")).includes("webp");
  const kind = `polish ${mode} ${webp}`;

  const spare = spareOf(original);
  const result = await memoize(visit, `${kind} ${bodyIdOf(original)}`, () =>
    recompress(visit, spare, { mode, webp }),
  );

  for (const name of OWN_FIELDS) {
    const value = result.head.headers.get(name);
    if (value !== null) headers.set(name, value);
  }
  if (result.head.status !== 200) {
    result.body.discard();
    return spare.answer;
  }
  spare.answer.body.discard();
  for (const name of DIGEST_FIELDS) headers.delete(name);
  headers.set("etag", await entityTag(`${kind} ${versionOf(original)}`, headers.get("etag")));
  const before = Number(/origSize=(\d+)/.exec(headers.get("cf-polished") ?? "")?.[1]);
  visit.trace.add({ bytesSaved: before - (result.body.size ?? before) });
  return { ...original, body: result.body };
}

function isPolishable(answer: Answer): boolean {
  const { status, headers } = answer.head;
  return (
    status === 200 &&
    bodyIdOf(answer) !== undefined &&
    POLISHED_TYPES.has(mediaTypeOf(headers)) &&
    !headers.has("content-encoding") &&
    !parseCacheControl(headers.get("cache-control")).has("no-transform")
  );
}

/** The original, which can still be served after it has been read for recompression. */
function spareOf(original: Answer) {
  const spare = {
    answer: original,
    async read(reader: InputReader): Promise<Uint8Array> {
      const bytes = await reader.buffer(spare.answer);
      spare.answer = { ...original, body: bodyOfBytes(bytes) };
      return bytes;
    },
  };
  return spare;
}

/** 200 with a smaller image, or 204 to say that the original stays, and why. */
async function recompress(
  visit: RoutedVisit,
  spare: ReturnType<typeof spareOf>,
  options: PolishOptions,
): Promise<Response> {
  const { requestId } = visit.client;
  using reader = new InputReader(readTimeoutMs(visit));
  const source = spare.answer.head.headers;
  const headers = new Headers();
  const unchanged = (status: string) => {
    headers.set("cf-polished", `status=${status}`);
    return new Response(null, { status: 204, headers });
  };
  const forNow = (status: string) => {
    headers.set("cache-control", "no-store");
    return unchanged(status);
  };
  try {
    const bytes = await spare.read(reader);
    const { image } = await resultOf(
      visit.env.IMAGES.polish(payloadOf(bytes), options, requestId),
      requestId,
    );
    if (!image) return unchanged("not_needed");
    describeImage(headers, image);
    const format = POLISHED_TYPES.get(mediaTypeOf(source));
    headers.set("cf-polished", `ok, origFmt=${format}, origSize=${bytes.length}`);
    return new Response(image.bytes, { headers });
  } catch (error) {
    if (!(error instanceof ImageError) || reader.wasCutOff) throw error;
    return error.status < 500 ? unchanged("cannot_optimize") : forNow("busy");
  }
}
