import type { Column, Kind } from "../dialect";

const KINDS: [Kind, RegExp][] = [
  ["integer", /^((tiny|small|medium|big)?int|bit|year)\b/],
  ["decimal", /^(decimal|float|double)\b/],
  ["json", /^json\b/],
  ["binary", /^(\w*binary|\w*blob|geom\w+|(multi)?(point|linestring|polygon))\b/],
  ["text", /^(\w*char|\w*text|enum|set)\b/],
];

export function kindOfType(type: string): Kind {
  return KINDS.find(([, pattern]) => pattern.test(type))?.[0] ?? "other";
}

/** CAST knows fewer types than columns have. */
export function castTypeOf({ type }: Column): string | undefined {
  return /^(decimal\(.*?\)|double|float|json|(date)?time(stamp)?(\(\d\))?|date|binary\(\d+\)|uuid|inet[46])/
    .exec(type)?.[0]
    .replace("timestamp", "datetime");
}

const INTEGER_BITS: Record<string, number> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 };
const MOST_BYTES: Record<string, number> = { tinytext: 255, text: 65_535, tinyblob: 255, blob: 65_535 };

/**
 * What a column of any other type would hold, or null if the cell does not fit. The commit would find that out too,
 * but only after someone had approved it.
 */
export function heldBy({ type, kind }: Column, cell: string): string | null {
  const [, base = "", size = ""] = /^(\w+)(?:\((.*)\))?/s.exec(type) ?? [];
  const bits = INTEGER_BITS[base];
  if (bits)
    return BigInt[type.includes("unsigned") ? "asUintN" : "asIntN"](bits, BigInt(cell)) === BigInt(cell) ? cell : null;

  if (base === "enum" || base === "set") {
    const members = [...size.matchAll(/'((?:[^']|'')*)'/gs)].map(([, text = ""]) =>
      text.replaceAll("''", "'").replaceAll("\\\\", "\\"),
    );
    const given = base === "enum" ? [cell] : cell.split(",").filter(Boolean);
    return given.every((one) => members.includes(one)) ? members.filter((one) => given.includes(one)).join() : null;
  }

  if (base.endsWith("char"))
    return [...cell].length > Number(size) ? null : base === "char" ? cell.replace(/ +$/, "") : cell;
  const bytes = kind === "binary" ? (cell.length - "\\x".length) / 2 : Buffer.byteLength(cell);
  return bytes > (base === "varbinary" ? Number(size) : (MOST_BYTES[base] ?? Infinity)) ? null : cell;
}
