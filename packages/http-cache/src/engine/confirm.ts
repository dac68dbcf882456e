import { createHash } from "node:crypto";
import { withDeadline } from "@selvedge/platform/deadline";
import { type ByteRange, ChunkReader, ignore, pipeOf } from "@selvedge/platform/streams";
import { withoutCredentials } from "../anonymity.ts";
import { fillHeaders } from "../validation.ts";
import { varyOf } from "../vary.ts";
import type { Answer } from "./answer.ts";
import type { Body } from "./body.ts";
import { UNREAD_LIMIT_MS } from "./download.ts";
import type { Lookup } from "./lookup.ts";
import type { Transaction } from "./transaction.ts";

// A response to a request with credentials is never stored on a TTL that we guessed. An anonymous
// request is made, and its response is stored instead, so nothing personal can get in. Comparing
// the two only decides whether visitors with credentials are served that response too.

/** The same lookup, for the whole response, as an anonymous visitor would make it. */
export function anonymous(lookup: Lookup, vary: readonly string[]): Lookup {
  const { url, headers: own } = lookup.request;
  const headers = withoutCredentials(lookup, fillHeaders(own), vary);
  return {
    ...lookup,
    method: "GET",
    request: { url, headers },
    fields: headers,
    isAnonymous: true,
    upstream: lookup.keyedUpstream ?? lookup.upstream,
  };
}

/** Gives the body to serve in place of the answer's own, and the work of confirming it. */
export function confirm(transaction: Transaction, own: Answer) {
  const { lookup, entries, lock, fetch } = transaction;
  const { status, headers } = own.head;
  const vary = varyOf(headers);
  const location = headers.get("location");
  const served = digesting(own.body, lookup.readTimeoutMs);

  async function compare(): Promise<boolean> {
    const { head, body, entry } = await fetch(anonymous(lookup, vary));
    const isAlike = head.status === status && head.headers.get("location") === location;
    const reference = entry && isAlike && digesting(body, lookup.readTimeoutMs);
    (reference ? reference.body : body).discard();
    if (!entry) return false;

    const isSame = reference && (await served.digest) === ((await reference.digest) ?? null);
    for (const fill of lock.fillsOf(lookup.key)) {
      if (fill.result?.entry === entry) await fill.waitWhile(() => true);
    }
    const { audience } = entry.response;
    if (isSame && audience === "anonymous") {
      await entries.rewrite({ ...entry, response: { ...entry.response, audience: "everyone" } });
    }
    if (!isSame && audience === "everyone") await entries.remove(entry.slot);
    return Boolean(isSame);
  }

  const confirmed = compare().then((isSame) => {
    served.abandon();
    lock.setHitForPass(lookup, true, !isSame);
  });
  return { body: served.body, confirmed };
}

/**
 * Hashes a body as it is read. What its reader does not want is read for the digest alone, until
 * that is abandoned. There is no digest if the body breaks off.
 */
function digesting(source: Body, readTimeoutMs: number) {
  const { promise: digest, resolve } = Promise.withResolvers<string | undefined>();
  let isWanted = true;

  async function read(range: ByteRange, sink?: WritableStreamDefaultWriter) {
    const reader = new ChunkReader(source.open() ?? new Blob().stream());
    const hash = createHash("sha256");
    let writer = sink;
    let readAt = Date.now();
    try {
      for (let offset = 0; writer || (isWanted && Date.now() - readAt < UNREAD_LIMIT_MS); ) {
        const bytes = await withDeadline(reader.read(), readTimeoutMs);
        if (!bytes) {
          writer?.close().catch(ignore);
          return hash.digest("hex");
        }
        hash.update(bytes);
        const wanted = bytes.subarray(Math.max(0, range.start - offset), range.end - offset);
        offset += bytes.length;
        if (!writer) continue;
        const isGone = wanted.length > 0 && (await writer.write(wanted).then(ignore, () => true));
        readAt = Date.now();
        if (!isGone && offset < range.end) continue;
        writer.close().catch(ignore);
        writer = undefined;
      }
    } catch (error) {
      writer?.abort(error).catch(ignore);
    }
    reader.cancel();
    return undefined;
  }

  const whole = { start: 0, end: Infinity };
  const body: Body = {
    size: source.size,
    open(range) {
      const { readable, writable } = pipeOf(range ? range.end - range.start : source.size);
      resolve(read(range ?? whole, writable.getWriter()));
      return readable;
    },
    discard: () => resolve(read(whole)),
  };
  const abandon = () => {
    isWanted = false;
  };
  return { body, digest, abandon };
}
