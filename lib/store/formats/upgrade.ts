import { FORMAT } from "../../core/format";
import { Refusal } from "../../core/refusal";
import { FROM_FORMAT_1 } from "./from-format-1";

/** By the shape of value that each takes to the next format. A shape that did not change has no entry. */
type Upgrades = Record<string, ((old: never) => unknown) | undefined>;

/** By the format that they start from. */
const UPGRADES: Record<number, Upgrades> = { 1: FROM_FORMAT_1 };

export function writtenByNewer(format: number): Refusal {
  return new Refusal(
    "unavailable",
    `This database was written by a newer Countersign (format ${format}; this one reads up to ${FORMAT}), so upgrade Countersign to open it.`,
  );
}

/** A stored value as today's code knows it. It is trusted: it was checked when it was written. */
export function upgraded<Current>(shape: string, value: unknown, format: number): Current {
  if (format > FORMAT) throw writtenByNewer(format);
  let current = value;
  for (let from = format; from < FORMAT; from++) current = UPGRADES[from]?.[shape]?.(current as never) ?? current;
  return current as Current;
}

/** Reads and writes one shape of value as JSON that says its format. Format 1 did not, and is the value alone. */
export function storedJson<Value>(shape: string) {
  return {
    write: (value: Value): string => JSON.stringify({ format: FORMAT, value }),
    read(text: string): Value {
      const stored = JSON.parse(text);
      return stored.format ? upgraded(shape, stored.value, stored.format) : upgraded(shape, stored, 1);
    },
  };
}
