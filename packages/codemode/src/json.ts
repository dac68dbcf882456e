// JSON to and from upstreams, without the silent losses of `JSON.parse` and `JSON.stringify`.

/** An integer that a number cannot hold, such as a 64-bit id, becomes a string of its digits. */
export function readJson(text: string): unknown {
  // A reviver makes parsing several times slower.
  if (!/(?:^|[:,[])\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, { source = "" }: { source?: string } = {}) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value,
  );
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): object };

/** A `BigInt` is written as a number, with every digit. */
export function writeJson(value: unknown): string {
  return JSON.stringify(value, (key, member) => {
    refuseBytes(key, member);
    return typeof member === "bigint" ? rawJSON(String(member)) : member;
  });
}

/** Bytes would otherwise be sent as an object with a key for each. */
export function refuseBytes(field: string, value: unknown): void {
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
    throw new Error(
      `The field "${field}" holds bytes. Use bytes.toBase64(), or contentType "multipart/form-data".`,
    );
  }
}

export const jsonBytes = (value: unknown): number =>
  new TextEncoder().encode(JSON.stringify(value)).length;
