const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Decimal units, as networks use them. Rounds first, so that 999,999 B is 1 MB, not 1,000 kB. */
function scaled(value: number, units: readonly string[]): string {
  let rounded = Number(value.toPrecision(3));
  let unit = 0;
  for (; Math.abs(rounded) >= 1000 && unit < units.length - 1; unit++) rounded /= 1000;
  return `${threeDigits.format(rounded)} ${units[unit]}`;
}

export const formatCount = (count: number) =>
  count < 100_000 ? Math.round(count).toLocaleString("en") : compact.format(count);

export const formatBytes = (bytes: number) => scaled(bytes, ["B", "kB", "MB", "GB", "TB", "PB"]);

export const formatBitrate = (bitsPerSecond: number) =>
  scaled(bitsPerSecond, ["bit/s", "kbit/s", "Mbit/s", "Gbit/s"]);

export const formatMs = (ms: number) => scaled(Math.round(ms * 10) / 10, ["ms", "s"]);

/** `share` runs from 0 to 1. */
export const formatPercent = (share: number) => percent.format(share);

export const formatTime = (time: string | number | Date) => dateTime.format(new Date(time));

/** `browser_ttl` and `browserTtl` both become "Browser ttl". */
export function humanize(name: string): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Formats a value that may be absent, as a dash. */
export const orDash = <T>(value: T | null | undefined, format: (value: T) => string) =>
  value === null || value === undefined ? "–" : format(value);

const regions = new Intl.DisplayNames("en", { type: "region" });

/** "NL" becomes "Netherlands". Anything that is not a country code stays as it is. */
export const formatCountry = (code: string) =>
  /^[A-Z]{2}$/.test(code) ? (regions.of(code) ?? code) : code;

/** The lines of a text area, trimmed, without the blank ones. */
export const splitLines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
