import { diffArrays } from "diff";

const ENDING = /(\r\n|\r|\n)/;

/** What a text area makes of a text. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Gives edited text back the line endings that a text area took from it, so that untouched lines keep their bytes. */
export function restoreEndings(original: string, edited: string): string {
  if (!original.includes("\r")) return edited;
  const parts = original.split(ENDING);
  const lines = parts.filter((_part, index) => index % 2 === 0);
  const endings = parts.filter((_part, index) => index % 2 === 1);
  const editedLines = edited.split("\n");

  // The original line that each edited one is, or stands in for.
  const origins: number[] = [];
  let [position, replaced] = [0, 0];
  for (const { added, removed, count } of diffArrays(lines, editedLines, { maxEditLength: 2_000 }) ?? []) {
    for (let offset = 0; offset < count && !removed; offset++) {
      origins.push(added ? position - replaced + Math.min(offset, replaced - 1) : position + offset);
    }
    if (!added) position += count;
    replaced = removed ? count : 0;
  }

  const endingOf = (index: number) => endings[Math.max(0, Math.min(origins[index] ?? index, endings.length - 1))];
  return editedLines.map((line, index) => (index < editedLines.length - 1 ? line + endingOf(index) : line)).join("");
}
