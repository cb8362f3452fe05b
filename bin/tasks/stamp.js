import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

/**
 * Remembers which inputs a step last ran on, so that it runs again only when they change.
 * @param {string} file
 * @param {string[]} inputs Files and folders.
 * @param {string} [extra]
 */
export function stamp(file, inputs, extra = "") {
  const hash = createHash("sha256").update(extra);
  for (const input of inputs
    .flatMap(filesIn)
    .filter((path) => !/generated|\/dist\/|^lib\/testing\/|\.(test|fixture)\.ts$/.test(path))) {
    hash.update(input).update(readFileSync(join(ROOT, input)));
  }
  const digest = hash.digest("hex");
  const path = join(ROOT, file);
  return {
    isFresh: existsSync(path) && readFileSync(path, "utf8") === digest,
    save: () => writeFileSync(path, digest),
  };
}

/**
 * @param {string} path
 * @returns {string[]}
 */
export function filesIn(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesIn(`${path}/${name}`));
}
