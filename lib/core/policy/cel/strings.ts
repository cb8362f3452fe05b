// CEL counts, cuts and orders text by code point, and its case functions touch only ASCII. JavaScript does neither.

export const lowerAscii = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
export const upperAscii = (text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

const SPACE = /\p{White_Space}/u;

/** By hand, because a pattern for trailing spaces takes time by the square of a run of them. */
export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (start < end && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function substring(text: string, start: bigint, end?: bigint): string {
  const characters = [...text];
  const last = end ?? BigInt(characters.length);
  if (start < 0 || start > last || last > characters.length) throw new Error("substring() is out of range");
  return characters.slice(Number(start), Number(last)).join("");
}

/** With a limit, the last part is all that remains. A negative one is no limit. */
export function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === "" ? [...text] : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  const kept = Number(limit) - 1;
  return kept < 0 ? [] : [...parts.slice(0, kept), parts.slice(kept).join(separator)];
}

export function compareText(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return Math.sign((left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1));
}
