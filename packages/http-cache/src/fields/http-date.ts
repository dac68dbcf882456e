const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)";
const LONG_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH = `(?<month>${MONTHS.join("|")})`;
const TIME = String.raw`(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d):(?<second>[0-5]\d|60)`;

const FORMATS = [
  String.raw`${WEEKDAY}, (?<day>\d\d) ${MONTH} (?<year>\d{4}) ${TIME} GMT`,
  String.raw`${LONG_WEEKDAY}, (?<day>\d\d)-${MONTH}-(?<year>\d\d) ${TIME} GMT`,
  String.raw`${WEEKDAY} ${MONTH} (?<day>[ \d]\d) ${TIME} (?<year>\d{4})`,
].map((format) => new RegExp(`^${format}$`, "i"));

/**
 * Reads the three forms of RFC 9110, 5.6.7, as milliseconds. `Date.parse` will not do: it takes
 * "0" for the year 2000, and an invalid Expires must mean "already expired".
 */
export function parseHttpDate(value: string | null, now: number): number | undefined {
  if (value === null) return undefined;
  for (const format of FORMATS) {
    const parts = format.exec(value)?.groups;
    if (!parts) continue;
    const { year = "", month = "", day, hour, minute, second } = parts;
    const midnight = Date.UTC(
      fullYear(year, now),
      MONTHS.indexOf(month.toLowerCase()),
      Number(day),
    );
    if (new Date(midnight).getUTCDate() !== Number(day)) return undefined;
    return midnight + ((Number(hour) * 60 + Number(minute)) * 60 + Number(second)) * 1000;
  }
  return undefined;
}

/** A two-digit year is the latest such year that is at most 50 years ahead. */
function fullYear(digits: string, now: number): number {
  if (digits.length === 4) return Number(digits);
  const latest = new Date(now).getUTCFullYear() + 50;
  return latest - ((latest - Number(digits)) % 100);
}
