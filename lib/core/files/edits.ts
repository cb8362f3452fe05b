import { z } from "zod";
import { fileText } from "../envelope/changes";
import { closedObject, integerBetween, listOf, optional, parseInput } from "../fields";
import type { JsonObject } from "../json/value";
import { LIMITS } from "../limits";
import { refuseField } from "../refusal";
import { filePath, keyOf } from "./path";

const wholeText = fileText.refine(
  (value) => !value.includes("\0") && value.isWellFormed(),
  "A text file cannot hold NUL or half an emoji.",
);

export const fileEdit = closedObject({
  path: filePath,
  // Leaving it out must never delete a file.
  text: z
    .custom((value) => value !== undefined, "Required: the whole new text, or null to delete.")
    .pipe(wholeText.nullable())
    .meta({ type: ["string", "null"] }),
  base_version: optional(integerBetween(0, 2 ** 31 - 1)).transform((version) => version || null),
});

/** A file's whole new text, or null to delete it, and the version that it was made from, or null for a new file. */
export type FileEdit = z.output<typeof fileEdit>;

const severalEdits = closedObject({ files: listOf(fileEdit, LIMITS.files) });

/** The action of an envelope for the `files` target: one edit, or `files` with several. */
export function editsIn(action: JsonObject): FileEdit[] {
  const edits =
    "files" in action
      ? parseInput(z.object({ action: severalEdits }), { action }).action.files
      : [parseInput(z.object({ action: fileEdit }), { action }).action];

  const keys = edits.map(({ path }) => keyOf(path));
  if (keys.length === 0) throw refuseField("action.files", "Must not be empty.");
  for (const [index, key] of keys.entries()) {
    const clash = keys.findIndex((other, at) => at !== index && (other === key || key.startsWith(`${other}/`)));
    if (clash >= 0) throw refuseField(`action.files.${index}.path`, `It clashes with ${edits[clash]?.path}.`);
  }
  return edits;
}
