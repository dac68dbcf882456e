/**
 * A list of values in one array. Each is UTF-8, then one to four NULs that fill its last word;
 * stored text has no NUL of its own. In this form values go to disk, cross RPC and are matched with
 * no string made for each, which would be most of the cost of a query by path.
 */
export interface PackedValues {
  count: number;
  words: Int32Array;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: false });

/** Where the value that begins at `start` ends. Words are little-endian. */
export function endOf(words: Int32Array, start: number): number {
  let last = start;
  while ((words[last] ?? 0) >>> 24 !== 0) last++;
  return last + 1;
}

export function packValues(values: readonly (string | number)[]): PackedValues {
  const text = encoder.encode([...values, ""].join("\0"));
  const bytes = new Uint8Array(text.length + 3 * values.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const byte = text[i] ?? 0;
    bytes[length] = byte;
    length = byte === 0 ? (length | 3) + 1 : length + 1;
  }
  return { count: values.length, words: new Int32Array(bytes.buffer, 0, length / 4) };
}

/** The values that are `wanted`. Each one's new index is written to `indices`. */
export function pickValues(
  { count, words }: PackedValues,
  wanted: Uint8Array,
  indices: Int32Array,
): PackedValues {
  const kept = new Int32Array(words.length);
  let [picked, length] = [0, 0];
  for (let index = 0, at = 0; index < count; index++) {
    const end = endOf(words, at);
    if (wanted[index]) {
      indices[index] = picked++;
      while (at < end) kept[length++] = words[at++] ?? 0;
    }
    at = end;
  }
  // A view would take its whole buffer across RPC.
  return { count: picked, words: kept.slice(0, length) };
}

export function unpackValues({ count, words }: PackedValues): string[] {
  const text = decoder.decode(words);
  const values = [];
  for (let word = 0, start = 0; values.length < count; ) {
    const end = text.indexOf("\0", start);
    values.push(text.slice(start, end));
    word = endOf(words, word);
    start = end + (Math.clz32(words[word - 1] ?? 0) >> 3);
  }
  return values;
}
