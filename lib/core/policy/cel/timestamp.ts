import { iso, parseDay, SECOND } from "../../time";

const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d{1,9}))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const NANOSECONDS = 1_000_000_000n;
/** The years 1 to 9999, in seconds. */
const [EARLIEST, LATEST] = [-62_135_596_800n, 253_402_300_799n];

/** To the nanosecond, which a Date is not. */
export class Timestamp {
  constructor(
    readonly seconds: bigint,
    readonly nanoseconds = 0n,
  ) {
    if (seconds < EARLIEST || seconds > LATEST) throw new Error("a time is out of range");
  }

  compare(other: Timestamp): number {
    return Math.sign(Number((this.seconds - other.seconds) * NANOSECONDS + this.nanoseconds - other.nanoseconds));
  }

  toString(): string {
    const fraction = String(this.nanoseconds).padStart(9, "0").replace(/0+$/, "");
    return `${iso(Number(this.seconds) * SECOND).slice(0, 19)}${fraction && `.${fraction}`}Z`;
  }
}

export function asTimestamp(value: unknown): Timestamp {
  if (value instanceof Timestamp) return value;
  if (typeof value === "bigint") return new Timestamp(value);
  const [, day = "", time, fraction = "", zone] = (typeof value === "string" && RFC_3339.exec(value)) || [];
  if (parseDay(day) === undefined) throw new Error("a time must be a real one with a zone, as in 2030-03-05T09:12:00Z");
  return new Timestamp(BigInt(Date.parse(`${day}T${time}${zone}`) / SECOND), BigInt(fraction.padEnd(9, "0")));
}
