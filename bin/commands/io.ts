import { readFileSync } from "node:fs";
import { InvalidArgumentError } from "commander";
import { Refusal } from "@/lib/core/refusal";
import { DAY, parseDuration } from "@/lib/core/time";

/** Results go to stdout, for scripts. */
export function print(result: string): void {
  console.log(result);
}

/** Everything else goes to stderr, for people. */
export function tell(message: string): void {
  console.error(message);
}

export function printRows(rows: (string | null)[][]): void {
  for (const row of rows) print(row.map((cell) => cell ?? "-").join("\t"));
}

/** `-` is stdin. */
export function readTextFile(file: string): string {
  const bytes = readFileSync(file === "-" ? 0 : file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal("invalid", `${file} is not UTF-8. Save it with that encoding.`);
  }
}

/** For an option. A bare number is seconds, and a timer cannot be longer than 24 days. */
export function lengthOfTime(text: string): number {
  const length = parseDuration(/^\d+$/.test(text) ? `${text}s` : text);
  if (!length || length > 24 * DAY)
    throw new InvalidArgumentError("Give a length of time up to 24d, such as 90s, 10m or 2h.");
  return length;
}
