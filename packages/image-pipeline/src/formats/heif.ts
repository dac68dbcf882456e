/** The boxes and items of HEIF, the container that AVIF uses. */

import { bigEndian, concat, corrupt, latin1, type Piece, Reader } from "../bytes.ts";
import { addPart } from "./container.ts";

export interface Box {
  type: string;
  body: Uint8Array;
}

export interface Extent {
  item: number;
  /** From the start of the file. */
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

export function bodyOf(boxes: Box[], type: string): Uint8Array {
  const box = boxes.find((candidate) => candidate.type === type);
  if (!box) throw corrupt(`there is no ${type} box`);
  return box.body;
}

/** Opens a box that begins with a version and flags. */
function openFullBox(body: Uint8Array) {
  const fields = new Reader(body, "big");
  return { version: fields.uint(1), flags: fields.uint(3), fields };
}

/** The `meta` box: which items a file has, where they lie, and their properties. */
export class Items {
  readonly boxes: Box[];
  readonly primary: number;

  constructor(file: Uint8Array) {
    this.boxes = readBoxes(bodyOf(readBoxes(file), "meta").subarray(4));
    const { version, fields } = openFullBox(bodyOf(this.boxes, "pitm"));
    this.primary = fields.uint(version === 0 ? 2 : 4);
  }

  list(): { id: number; type: string; details: Uint8Array }[] {
    const { version, fields } = openFullBox(bodyOf(this.boxes, "iinf"));
    return readBoxes(fields.skip(version === 0 ? 2 : 4).rest()).map(({ body }) => {
      const { version, fields } = openFullBox(body);
      return {
        id: fields.uint(version === 3 ? 4 : 2),
        type: fields.skip(2).tag(),
        details: fields.rest(),
      };
    });
  }

  /** The pieces of every item that is stored in the file at large, rather than inside a box. */
  extents(): Extent[] {
    const { version, fields } = openFullBox(bodyOf(this.boxes, "iloc"));
    const sizes = fields.uint(2);
    const size = (nibble: number) => (sizes >> (12 - 4 * nibble)) & 15;
    const idSize = version < 2 ? 2 : 4;
    const extents: (Extent | undefined)[] = [];
    for (let items = fields.uint(idSize); items > 0; items--) {
      const item = fields.uint(idSize);
      const inFile = version === 0 || (fields.uint(2) & 15) === 0;
      const base = fields.skip(2).uint(size(2));
      for (let count = fields.uint(2); count > 0; count--) {
        const offset = base + fields.skip(version === 0 ? 0 : size(3)).uint(size(0));
        const length = fields.uint(size(1));
        addPart(extents, inFile ? { item, offset, length } : undefined);
      }
    }
    return extents.filter((extent) => extent !== undefined);
  }

  /** Those of every item. */
  properties(): Box[] {
    return readBoxes(bodyOf(readBoxes(bodyOf(this.boxes, "iprp")), "ipco"));
  }

  /** In the order in which they apply. */
  propertiesOfPrimary(): Box[] {
    const all = this.properties();
    const associations = bodyOf(readBoxes(bodyOf(this.boxes, "iprp")), "ipma");
    const { version, flags, fields } = openFullBox(associations);
    for (let items = fields.uint(4); items > 0; items--) {
      const item = fields.uint(version === 0 ? 2 : 4);
      const indices = Array.from({ length: fields.uint(1) }, () =>
        flags & 1 ? fields.uint(2) & 0x7fff : fields.uint(1) & 0x7f,
      );
      if (item === this.primary) return indices.flatMap((index) => all[index - 1] ?? []);
    }
    return [];
  }
}
