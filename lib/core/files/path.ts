import { z } from "zod";
import { text } from "../fields";

const LONGEST = 1_000;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]|(?! )\p{Z}/u;

/** Equal for every spelling of one path. Files and folder modes go by it; people see the spelling first used. */
export function keyOf(path: string): string {
  return path.toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ").normalize("NFKC");
}

export function tidyPath(spelling: string): string | { problem: string } {
  const plain = spelling.normalize("NFKC").trim();
  if (INVISIBLE.test(plain)) return { problem: "A path cannot hold control or invisible characters." };

  const names: string[] = [];
  for (const name of plain.split(/[/\\]/).map((one) => one.trim())) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (names.pop() === undefined) return { problem: "A path cannot lead out of the workspace." };
    } else if (name.endsWith(".")) {
      // Windows drops the dot, so a copy of the files there would put this one in another folder.
      return { problem: "A name in a path cannot end with a dot." };
    } else names.push(name);
  }
  return names.join("/");
}

/** A path from the top of the workspace, which is itself the empty path. */
export const anyPath = text
  .max(LONGEST, "A path may be at most 1,000 bytes.")
  .transform((spelling, context) => {
    const path = tidyPath(spelling);
    if (typeof path === "string") return path;
    context.addIssue({ code: "custom", message: path.problem });
    return z.NEVER;
  })
  .refine((path) => new TextEncoder().encode(keyOf(path)).length <= LONGEST, "A path may be at most 1,000 bytes.");

export const filePath = text
  .refine(
    (path) => !/[/\\]\.?$/.test(path.normalize("NFKC").trim()),
    "This names a folder. Add the file's name after it.",
  )
  .pipe(anyPath)
  .refine((path) => path !== "", "Must name a file.");

/** The folders that a path lies in, from the top down. */
export function foldersOf(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_name, index) => names.slice(0, index + 1).join("/"));
}

export function parentOf(path: string): string {
  return foldersOf(path).at(-1) ?? "";
}
