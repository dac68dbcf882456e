import { badOptions, quote } from "./errors.ts";

/** Decodes once. A `%` that begins no escape stays, so that `hsl(0,100%,50%)` works as typed. */
export function percentDecode(text: string): string {
  try {
    return text.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  } catch {
    throw badOptions(`The percent-encoding in ${quote(text)} is not UTF-8`);
  }
}
