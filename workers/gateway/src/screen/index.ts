import { imageScreening } from "@selvedge/contract/matcher";
import { isImagePath, splitImageUrl } from "@selvedge/image-url";
import type { Handler, Stage, Visit } from "../visit.ts";
import { type Check, judge, type Subject } from "./judge.ts";
import { Unscreenable } from "./unscreenable.ts";

/** Types under which a browser shows an image. Other responses are never held up. */
const MAY_BE_IMAGE = /^(?:$|image\/(?!svg)|(?:application|binary)\/octet-stream)/i;
/** The same for a part of a file, where a download of unknown type is not worth fetching whole. */
const MAY_BE_IMAGE_PART = /^(?:image\/(?!svg)|multipart\/byteranges)/i;

/** Checks images against a hash list: uploads on their way in, and responses on their way out. */
export const screen: Stage = (visit, next) => {
  const { list, ...setting } = visit.zone.read(imageScreening);
  if (setting.mode === "off" || list === null) return next(visit);
  const serve: Handler = setting.responses
    ? (it) => screenResponse(it, { ...setting, list, direction: "response" }, next)
    : next;
  return setting.uploads && visit.request.body
    ? screenUpload(visit, { ...setting, list, direction: "upload" }, serve)
    : serve(visit);
};

async function screenUpload(visit: Visit, check: Check, next: Handler): Promise<Response> {
  return (await judge(visit, check, visit.request.clone())) ?? next(visit);
}

async function screenResponse(visit: Visit, check: Check, next: Handler): Promise<Response> {
  let response = await next(visit);
  const { status, headers, body } = response;
  const types = status === 206 ? MAY_BE_IMAGE_PART : MAY_BE_IMAGE;
  if (!response.ok || !body || !types.test(headers.get("content-type") ?? "")) return response;

  const original = originalOf(visit.url);
  let subject: Subject | Promise<Subject>;
  if (status === 206) {
    subject = fetchWhole(visit, original ?? visit.url, next);
  } else {
    const [served, copy] = body.tee();
    const { statusText } = response;
    response = new Response(served, { status, statusText, headers, encodeBody: "manual" });
    subject = { body: copy, headers };
    if (original) subject = preferring(fetchWhole(visit, original, next), subject);
  }
  const refusal = await judge(visit, check, subject);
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
function originalOf(url: URL): URL | undefined {
  const source = isImagePath(url.pathname) ? splitImageUrl(url)?.source : undefined;
  return source?.origin === url.origin ? source : undefined;
}

async function fetchWhole(visit: Visit, url: URL, next: Handler): Promise<Response> {
  const headers = new Headers(visit.request.headers);
  for (const name of [...headers.keys()]) {
    if (name === "range" || name.startsWith("if-")) headers.delete(name);
  }
  const response = await next({ ...visit, url, request: new Request(url, { headers }), notes: {} });
  if (response.status === 200) return response;
  discard(response);
  throw new Unscreenable(`its original answered ${response.status}`);
}
