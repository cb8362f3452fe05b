export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)$/i;
const DATE = /^\d{4}-\d\d-\d\d$/;

/** Reads a date and time with a zone, in the spellings that Python, Go, Java and PostgreSQL print. */
export function parseInstant(text: string): number | undefined {
  const match = INSTANT.exec(text.trim());
  if (!match) return undefined;
  const [, date = "", time, seconds = "00", fraction = "", zoneHours = "+00", zoneMinutes = "00"] = match;
  if (parseDay(date) === undefined) return undefined;
  const milliseconds = fraction.padEnd(3, "0").slice(0, 3);
  const instant = Date.parse(`${date}T${time}:${seconds}.${milliseconds}${zoneHours}:${zoneMinutes}`);
  return Number.isNaN(instant) ? undefined : instant;
}

/** The start of a UTC day. `Date.parse` alone would turn 30 February into March. */
export function parseDay(text: string): number | undefined {
  const start = DATE.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(start) && iso(start).startsWith(text) ? start : undefined;
}

export function iso(instant: number): string {
  return new Date(instant).toISOString();
}

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];

/** Reads `4h`, `1h30m` or `2 days`. A capital M is refused, since it may mean months. */
export function parseDuration(text: string): number | undefined {
  const parts = [...text.trim().matchAll(/(\d+(?:\.\d+)?) *([a-z]+) */giy)];
  if (parts.map(([part]) => part).join("") !== text.trim()) return undefined;
  const total = parts.reduce(
    (sum, [, amount, unit = ""]) =>
      sum + Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN),
    0,
  );
  return Number.isNaN(total) ? undefined : Math.round(total);
}

const LENGTHS: [unit: string, length: number][] = [
  ["d", DAY],
  ["h", HOUR],
  ["min", MINUTE],
  ["s", SECOND],
];

/** To the second, in its largest `units`: 112 seconds are "1 min 52 s". */
export function formatDuration(milliseconds: number, units = LENGTHS.length): string {
  let rest = Math.max(1, Math.round(milliseconds / SECOND)) * SECOND;
  const first = LENGTHS.findIndex(([, length]) => rest >= length);
  const parts = LENGTHS.slice(first, first + units).flatMap(([unit, length]) => {
    const count = Math.floor(rest / length);
    rest -= count * length;
    return count > 0 ? `${count} ${unit}` : [];
  });
  return parts.join(" ");
}
