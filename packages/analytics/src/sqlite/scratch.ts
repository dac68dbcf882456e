// A scan makes a few arrays as long as each segment. Left to the collector, they cost more than the
// scan itself, and pile up between collections. So they are cut from one buffer that is used again.

const SCRATCH_BYTES = 4 << 20;

let buffer: ArrayBuffer | undefined;
/** Full outside `withScratch`. */
let used = SCRATCH_BYTES;

/** Runs synchronous work, not nested. No array that it gets from `scratch` may outlive it. */
export function withScratch<T>(work: () => T): T {
  buffer ??= new ArrayBuffer(SCRATCH_BYTES);
  used = 0;
  try {
    return work();
  } finally {
    new Uint8Array(buffer, 0, used).fill(0);
    used = SCRATCH_BYTES;
  }
}

interface ArrayType<T> {
  BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, offset: number, length: number): T;
}

/** An array of zeros. It is an ordinary one outside `withScratch`, or when the buffer is full. */
export function scratch<T>(Type: ArrayType<T>, length: number): T {
  const offset = used;
  const end = offset + 8 * Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8);
  if (!buffer || end >= SCRATCH_BYTES) return new Type(length);
  used = end;
  return new Type(buffer, offset, length);
}
