import { imageScreening } from "@selvedge/contract/matcher";
import { fillHeaders } from "@selvedge/http-cache";
import { splitImageUrl } from "@selvedge/image-url";
import { boundaryOf } from "@selvedge/platform/multipart";
import { declaredLength } from "@selvedge/platform/streams";
import { locate } from "../../image-location.ts";
import { Trace } from "../../trace.ts";
import type { Handler, RoutedVisit, Stage } from "../../visit.ts";
import { type Check, packingOf } from "./examine.ts";
import { MAX_SCREENED_BYTES } from "./extract.ts";
import { HeldUpload } from "./held-upload.ts";
import { judge, judgeCopy } from "./judge.ts";
import { Unscreenable } from "./unscreenable.ts";

/** Types under which a browser shows an image. Other responses are never held up. */
const MAY_BE_IMAGE = /^(?:$|image\/(?!svg)|(?:application|binary)\/octet-stream)/i;
/** The same for a part of a file, where a download of unknown type is not worth fetching whole. */
const MAY_BE_IMAGE_PART = /^(?:image\/(?!svg)|multipart\/byteranges)/i;

type Subject = Pick<Response, "body" | "headers">;

/** Checks images against a hash list: uploads on their way in, and responses on their way out. */
export const screen: Stage<RoutedVisit> = (visit, next) => {
  const { list, ...setting } = visit.zone.read(imageScreening);
  if (setting.mode === "off" || list === null) return next(visit);
  const serve: Handler<RoutedVisit> = setting.responses
    ? (it) => screenResponse(it, { ...setting, list, direction: "response" }, next)
    : next;
  return setting.uploads && visit.request.body
    ? screenUpload(visit, { ...setting, list, direction: "upload" }, serve)
    : serve(visit);
};

async function screenUpload(
  visit: RoutedVisit,
  check: Check,
  next: Handler<RoutedVisit>,
): Promise<Response> {
  const { request } = visit;
  const { body, headers } = request;
  const isPlainForm = boundaryOf(headers.get("content-type")) !== undefined && !packingOf(headers);
  // A copy is read ahead of the origin, so it may be in memory whole.
  const isShort = (declaredLength(headers) ?? Infinity) <= MAX_SCREENED_BYTES;
  if (!body || !isPlainForm || (check.mode === "log" && isShort)) {
    return (await judgeCopy(visit, check, request.clone())) ?? next(visit);
  }

  // A form may be of any length, so it flows on to the origin while its images are checked.
  const upload = new HeldUpload(body, headers);
  const answer = upload.started.then((body) =>
    next({ ...visit, request: new Request(request, { body }) }),
  );
  const verdict = judge(visit, check, { body: upload, headers }).then(async (refusal) => {
    if (refusal) await upload.discardRest();
    else visit.ctx.waitUntil(upload.finish());
    return refusal ?? answer;
  });
  visit.ctx.waitUntil(verdict);
  // The origin may answer before it has the whole form, unless that is because it was cut off.
  return Promise.race([verdict, answer.then((early) => (upload.isRefused ? verdict : early))]);
}

async function screenResponse(
  visit: RoutedVisit,
  check: Check,
  next: Handler<RoutedVisit>,
): Promise<Response> {
  let response = await next(visit);
  const { status, headers, body } = response;
  const types = status === 206 ? MAY_BE_IMAGE_PART : MAY_BE_IMAGE;
  if (!response.ok || !body || !types.test(headers.get("content-type") ?? "")) return response;

  const original = originalOf(visit);
  let subject: Subject | Promise<Subject>;
  if (status === 206) {
    subject = original ? fetchOriginal(visit, original) : fetchWhole(visit, next);
  } else {
    const [served, copy] = body.tee();
    const { statusText } = response;
    response = new Response(served, { status, statusText, headers, encodeBody: "manual" });
    subject = { body: copy, headers };
    if (original) subject = preferring(fetchOriginal(visit, original), subject);
  }
  const refusal = await judgeCopy(visit, check, subject);
  if (refusal) discard(response);
  return refusal ?? response;
}

/** The original may be out of reach, behind a redirect for one. The result is then the next best. */
async function preferring(original: Promise<Subject>, result: Subject): Promise<Subject> {
  const subject = await original.catch(() => result);
  if (subject !== result) discard(result);
  return subject;
}

function discard({ body }: Subject): void {
  body?.cancel().catch(() => {});
}

/** A crop of a listed image has another hash, so a transformation is judged by its source. */
function originalOf({ route, url, config }: RoutedVisit): URL | undefined {
  const source = splitImageUrl(route.url)?.source;
  const location = source && locate(source, url, config);
  return location?.isOwn ? location.url : undefined;
}

/** Anonymously, as the resizer fetches it. */
async function fetchOriginal(visit: RoutedVisit, url: URL): Promise<Subject> {
  const source = await visit.subrequest(url);
  if (source instanceof Response) return whole(source);
  const { head, body } = await source.fetch({ accept: "image/*,*/*;q=0.5" });
  return whole({ ...head, body: body.open() });
}

async function fetchWhole(visit: RoutedVisit, next: Handler<RoutedVisit>): Promise<Subject> {
  const request = new Request(visit.request, { headers: fillHeaders(visit.request.headers) });
  return whole(await next({ ...visit, request, trace: new Trace() }));
}

function whole(response: Subject & { status: number }): Subject {
  if (response.status === 200) return response;
  discard(response);
  throw new Unscreenable(`its original answered ${response.status}`);
}
