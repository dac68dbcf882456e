/**
 * An archive is a document cut into JSON chunks that link to each other, so that a reader parses
 * only the chunks it touches. A `$ref` is a link to the chunk of its target.
 *
 *     u32 magic | u32 version | u32 count | u32 end of each chunk | UTF-8 chunks   (little-endian)
 */
const MAGIC = 0x58_49_4f_53; // "SOIX"

/** Also covers the search terms: a change to tokenising or weights needs a new version. */
export const FORMAT_VERSION = 2;

const HEADER_BYTES = 12;

export const CHUNK = { root: 0, operations: 1, search: 2, names: 3 } as const;

/** `{[LINK]: 7, ...rest}` stands for chunk 7, with the fields of `rest` laid over it. */
export const LINK = "$#";

/** Added to a schema that has a discriminator: its subtypes, by the value that selects each. */
export const SUBTYPES = "x-subtypes";

export type OperationRow = [
  method: string,
  path: string,
  summary: string,
  chunk: number,
  scope?: string,
];

export function packChunks(chunks: string[]): Uint8Array<ArrayBuffer> {
  const encoder = new TextEncoder();
  const encoded = chunks.map((chunk) => encoder.encode(chunk));
  let end = HEADER_BYTES + 4 * chunks.length;
  const archive = new Uint8Array(encoded.reduce((size, bytes) => size + bytes.length, end));
  const view = new DataView(archive.buffer);
  view.setUint32(0, MAGIC, true);
  view.setUint32(4, FORMAT_VERSION, true);
  view.setUint32(8, chunks.length, true);
  for (const [id, bytes] of encoded.entries()) {
    archive.set(bytes, end);
    end += bytes.length;
    view.setUint32(HEADER_BYTES + 4 * id, end, true);
  }
  return archive;
}

/** Checks the header, and returns a function that gives the text of one chunk. */
export function chunkReader(archive: Uint8Array): (id: number) => string {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.byteLength);
  if (archive.length < HEADER_BYTES || view.getUint32(0, true) !== MAGIC) {
    throw new Error("Not a compiled OpenAPI archive");
  }
  const version = view.getUint32(4, true);
  if (version !== FORMAT_VERSION) {
    throw new Error(`The archive has format ${version}, not ${FORMAT_VERSION}: compile it again`);
  }
  const count = view.getUint32(8, true);
  const start = HEADER_BYTES + 4 * count;
  const endOf = (id: number) => (id < 0 ? start : view.getUint32(HEADER_BYTES + 4 * id, true));
  if (start > archive.length || endOf(count - 1) !== archive.length) {
    throw new Error("The archive is incomplete: compile it again");
  }
  const decoder = new TextDecoder();
  return (id) => decoder.decode(archive.subarray(endOf(id - 1), endOf(id)));
}
