import Big from "big.js";

/** Whole numbers of ordinary size are bigints and all others exact decimals, however they were written. */
export type Numeric = bigint | Big;

/** Adding 1 to 1e999999999 exactly would take a gigabyte. */
const MAX_LENGTH = 100;
const MAX_EXPONENT = 400;

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "bigint" || value instanceof Big;
}

export function parseNumeric(text: string): Numeric | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  if (/^-?\d+$/.test(text)) return BigInt(text);
  if (!/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return undefined;
  const decimal = new Big(text);
  return Math.abs(decimal.e) > MAX_EXPONENT ? undefined : simplest(decimal);
}

export function toBig(value: Numeric): Big {
  return typeof value === "bigint" ? new Big(value.toString()) : value;
}

function simplest(decimal: Big): Numeric {
  // Writing out 1e400 would cost far more than it took to send.
  return decimal.e < 20 && decimal.c.length <= decimal.e + 1 ? BigInt(decimal.toFixed()) : decimal;
}

export function compareNumbers(left: Numeric, right: Numeric): number {
  if (typeof left !== "bigint" || typeof right !== "bigint") return toBig(left).cmp(toBig(right));
  return left === right ? 0 : left < right ? -1 : 1;
}

const METHODS = { "+": "plus", "-": "minus", "*": "times", "/": "div", "%": "mod" } as const;
export type Arithmetic = keyof typeof METHODS;

/** Division is exact too: if it dropped the remainder, 2599 / 100 would pass for 25. */
export function calculate(left: Numeric, operator: Arithmetic, right: Numeric): Numeric {
  if ((operator === "/" || operator === "%") && right === 0n) throw new Error("division by zero");
  return simplest(toBig(left)[METHODS[operator]](toBig(right)));
}

export function truncate(value: Numeric): Numeric {
  return simplest(toBig(value).round(0, Big.roundDown));
}
