export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function floorTo(time: number, step: number): number {
  return Math.floor(time / step) * step;
}

export function ceilTo(time: number, step: number): number {
  return Math.ceil(time / step) * step;
}

/** ISO 8601 in UTC, without a fraction when it would be zero. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

const RFC_3339 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d))?$/i;

/** Reads RFC 3339, or a date as its UTC midnight. A time with no zone is ambiguous: `undefined`. */
export function parseTime(text: string): number | undefined {
  const [, date, clock = "00:00", zone = "Z"] = RFC_3339.exec(text) ?? [];
  const time = Date.parse(`${date}T${clock}${zone.toUpperCase()}`);
  if (!date || Number.isNaN(time)) return undefined;
  // Date.parse rolls 30 February over into March.
  return new Date(date).getUTCDate() === Number(date.slice(-2)) ? time : undefined;
}
