/** The boxes and items of HEIF, the container that AVIF uses. */

import { bigEndian, concat, corrupt, latin1, type Piece, Reader } from "../bytes.ts";
import { addPart, partCounter } from "./container.ts";

export interface Box {
  type: string;
  body: Uint8Array;
}

export interface Extent {
  item: number;
  /** Whether the offset is into the `idat` box rather than the file. */
  inMeta: boolean;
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
    const inMeta = version > 0 && (fields.uint(2) & 15) !== 0;
    const base = fields.skip(2).uint(size(2));
    for (let count = fields.uint(2); count > 0; count--) {
      const offset = base + fields.skip(version === 0 ? 0 : size(3)).uint(size(0));
      addPart(extents, { item, inMeta, offset, length: fields.uint(size(1)) });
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

/** Those of each item, in the order in which they apply. */
function readProperties(boxes: Box[]): Map<number, Box[]> {
  const all = readBoxes(bodyOf(boxes, "ipco"));
  const { version, flags, fields } = openFullBox(bodyOf(boxes, "ipma"));
  const count = partCounter();
  const entries = Array.from({ length: count(fields.uint(4)) }, () => {
    const item = fields.uint(version === 0 ? 2 : 4);
    const indices = Array.from({ length: count(fields.uint(1)) }, () =>
      flags & 1 ? fields.uint(2) & 0x7fff : fields.uint(1) & 0x7f,
    );
    return [item, indices.flatMap((index) => all[index - 1] ?? [])] as const;
  });
  return new Map(entries);
}

/** The `meta` box: which items a file has, where they lie, and their properties. */
export class Items {
  readonly boxes: Box[];
  readonly primary: number;
  readonly list: Map<number, Item>;
  readonly extents: Extent[];
  readonly references: Reference[];
  readonly #file: Uint8Array;
  readonly #ownData: Uint8Array;
  readonly #extentsByItem: Map<number, Extent[]>;
  readonly #properties: Map<number, Box[]>;

  constructor(file: Uint8Array) {
    const boxes = readBoxes(bodyOf(readBoxes(file), "meta").subarray(4));
    const { version, fields } = openFullBox(bodyOf(boxes, "pitm"));
    const references = findBody(boxes, "iref");
    this.boxes = boxes;
    this.primary = fields.uint(version === 0 ? 2 : 4);
    this.list = readList(bodyOf(boxes, "iinf"));
    this.extents = readExtents(bodyOf(boxes, "iloc"));
    this.references = references ? readReferences(references) : [];
    this.#file = file;
    this.#ownData = findBody(boxes, "idat") ?? new Uint8Array();
    this.#extentsByItem = Map.groupBy(this.extents, ({ item }) => item);
    this.#properties = readProperties(readBoxes(bodyOf(boxes, "iprp")));
  }

  typeOf(item: number): string | undefined {
    return this.list.get(item)?.type;
  }

  propertiesOf(item: number): Box[] {
    return this.#properties.get(item) ?? [];
  }

  piecesOf(item: number): Uint8Array[] {
    return (this.#extentsByItem.get(item) ?? []).map(({ inMeta, offset, length }) => {
      const data = new Reader(inMeta ? this.#ownData : this.#file, "big").skip(offset);
      return data.take(length || data.remaining);
    });
  }
}
