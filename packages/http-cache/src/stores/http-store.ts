import { type ByteRange, declaredLength, ignore } from "@selvedge/platform/streams";
import type { Item, Key, Store } from "../engine/store.ts";
import { parseContentRange } from "../range.ts";
import { decodeItem, encodeItem } from "./format.ts";

/** A store on anything that reads and writes plain files over HTTP. It trusts none that it reads. */
export abstract class HttpStore implements Store {
  protected abstract read(key: Key, headers?: HeadersInit): Promise<Response | undefined>;
  protected abstract write(key: Key, body: BodyInit, keepUntil: number): Promise<void>;
  abstract delete(key: Key): Promise<void>;

  async get(key: Key): Promise<Item | undefined> {
    const response = await this.read(key);
    return response && decodeItem(key, await response.arrayBuffer());
  }

  put(key: Key, item: Item): Promise<void> {
    return this.write(key, encodeItem(key, item), item.keepUntil);
  }

  async getBlob(key: Key, size: number, range?: ByteRange): Promise<ReadableStream | undefined> {
    const response = await this.read(
      key,
      range && { range: `bytes=${range.start}-${range.end - 1}` },
    );
    if (!response?.body) return undefined;
    const { status, headers, body } = response;
    const isWhole = !range || range.end - range.start === size;
    // A body that broke off may have been kept, and then has another size.
    const isRight =
      status === 206
        ? parseContentRange(headers)?.size === size
        : isWhole && declaredLength(headers) === size;
    if (isRight) return body;
    body.cancel().catch(ignore);
    return undefined;
  }

  putBlob(key: Key, body: ReadableStream, keepUntil: number): Promise<void> {
    return this.write(key, body, keepUntil);
  }
}
