/** The boxes and items of HEIF, the container of AVIF and HEIC. */

import {
  bigEndian,
  concat,
  corrupt,
  latin1,
  type Piece,
  Reader,
  unsupported,
} from "../../bytes.ts";
import { addPart, partCounter } from "../format.ts";

export interface Box {
  type: string;
  body: Uint8Array;
}

interface Property extends Box {
  /** Whether the item may be shown only by a reader that knows this property. */
  essential: boolean;
}

interface Extent {
  item: number;
  /** What the offset is into: 0 for the file, 1 for the `idat` box, 2 for another item. */
  method: number;
  offset: number;
  length: number;
}

export function readBoxes(bytes: Uint8Array): Box[] {
  const reader = new Reader(bytes, "big");
  const boxes: Box[] = [];
  while (reader.remaining >= 8) {
    const [size, type] = [reader.uint(4), reader.tag()];
    // Size 0 runs to the end, and size 1 announces a longer field.
    const length = size === 0 ? reader.remaining : size === 1 ? reader.uint(8) - 16 : size - 8;
    addPart(boxes, { type, body: reader.take(length) });
  }
  return boxes;
}

export function writeBox(type: string, ...pieces: Piece[]): Uint8Array {
  const body = concat(pieces);
  return concat([bigEndian(body.length + 8, 4), latin1(type), body]);
}

export const findBody = (boxes: Box[], type: string) =>
  boxes.find((box) => box.type === type)?.body;

export function bodyOf(boxes: Box[], type: string): Uint8Array {
  const body = findBody(boxes, type);
  if (!body) throw corrupt(`there is no ${type} box`);
  return body;
}

/** Opens a box that begins with a version and flags. */
export function openFullBox(body: Uint8Array) {
  const fields = new Reader(body, "big");
  return { version: fields.uint(1), flags: fields.uint(3), fields };
}

interface Item {
  type: string;
  details: Uint8Array;
}

interface Reference {
  type: string;
  from: number;
  to: number[];
}

function readList(body: Uint8Array): Map<number, Item> {
  const { version, fields } = openFullBox(body);
  const entries = readBoxes(fields.skip(version === 0 ? 2 : 4).rest()).map(({ body }) => {
    const { version, fields } = openFullBox(body);
    return [
      fields.uint(version === 3 ? 4 : 2),
      { type: fields.skip(2).tag(), details: fields.rest() },
    ] as const;
  });
  return new Map(entries);
}

function readExtents(body: Uint8Array): Extent[] {
  const { version, fields } = openFullBox(body);
  const sizes = fields.uint(2);
  const size = (nibble: number) => (sizes >> (12 - 4 * nibble)) & 15;
  const idSize = version < 2 ? 2 : 4;
  const extents: Extent[] = [];
  for (let items = fields.uint(idSize); items > 0; items--) {
    const item = fields.uint(idSize);
    const method = version > 0 ? fields.uint(2) & 15 : 0;
    const base = fields.skip(2).uint(size(2));
    for (let count = fields.uint(2); count > 0; count--) {
      const offset = base + fields.skip(version === 0 ? 0 : size(3)).uint(size(0));
      addPart(extents, { item, method, offset, length: fields.uint(size(1)) });
    }
  }
  return extents;
}

function readReferences(body: Uint8Array): Reference[] {
  const { version, fields } = openFullBox(body);
  const idSize = version === 0 ? 2 : 4;
  const count = partCounter();
  return readBoxes(fields.rest()).map(({ type, body }) => {
    const ids = new Reader(body, "big");
    const from = ids.uint(idSize);
    return { type, from, to: Array.from({ length: count(ids.uint(2)) }, () => ids.uint(idSize)) };
  });
}

/** Those of each item, in the order in which they apply. They may be spread over several boxes. */
function readProperties(boxes: Box[]): Map<number, Property[]> {
  const all = readBoxes(bodyOf(boxes, "ipco"));
  const count = partCounter();
  const byItem = new Map<number, Property[]>();
  for (const { body } of boxes.filter(({ type }) => type === "ipma")) {
    const { version, flags, fields } = openFullBox(body);
    const size = flags & 1 ? 2 : 1;
    const essentialBit = 1 << (8 * size - 1);
    for (let items = count(fields.uint(4)); items > 0; items--) {
      const item = fields.uint(version === 0 ? 2 : 4);
      const properties = byItem.get(item) ?? [];
      byItem.set(item, properties);
      for (let left = count(fields.uint(1)); left > 0; left--) {
        const value = fields.uint(size);
        const box = all[(value % essentialBit) - 1];
        if (box) properties.push({ ...box, essential: value >= essentialBit });
      }
    }
  }
  return byItem;
}

/** The `meta` box: which items a file has, where they lie, and their properties. */
export class Items {
  readonly primary: number;
  readonly list: Map<number, Item>;
  readonly references: Reference[];
  readonly #file: Uint8Array;
  readonly #ownData: Uint8Array;
  readonly #extentsByItem: Map<number, Extent[]>;
  readonly #properties: Map<number, Property[]>;

  constructor(file: Uint8Array) {
    const boxes = readBoxes(bodyOf(readBoxes(file), "meta").subarray(4));
    const { version, fields } = openFullBox(bodyOf(boxes, "pitm"));
    const references = findBody(boxes, "iref");
    this.primary = fields.uint(version === 0 ? 2 : 4);
    this.list = readList(bodyOf(boxes, "iinf"));
    this.references = references ? readReferences(references) : [];
    this.#file = file;
    this.#ownData = findBody(boxes, "idat") ?? new Uint8Array();
    this.#extentsByItem = Map.groupBy(readExtents(bodyOf(boxes, "iloc")), ({ item }) => item);
    this.#properties = readProperties(readBoxes(bodyOf(boxes, "iprp")));
  }

  typeOf(item: number): string | undefined {
    return this.list.get(item)?.type;
  }

  propertiesOf(item: number): Property[] {
    return this.#properties.get(item) ?? [];
  }

  piecesOf(item: number): Uint8Array[] {
    return (this.#extentsByItem.get(item) ?? []).map(({ method, offset, length }) => {
      if (method > 1) throw unsupported("a picture that is stored inside another");
      const data = new Reader(method === 1 ? this.#ownData : this.#file, "big").skip(offset);
      return data.take(length || data.remaining);
    });
  }
}
