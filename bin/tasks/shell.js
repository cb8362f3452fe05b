import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

const QUIET = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };

/** @param {string} message */
export function progress(message) {
  console.error(`\n▸ ${message}`);
}

/**
 * Runs a program from the package's folder. Its output goes to stderr unless it is the result that was
 * asked for, because `npm pack` prints the tarball's name on the same stdout.
 * @param {string[]} command
 * @param {{ env?: NodeJS.Dict<string>, isResult?: boolean }} [options]
 */
export async function run([program = "", ...args], { env = {}, isResult = false } = {}) {
  const PATH = `${join(ROOT, "node_modules", ".bin")}${delimiter}${process.env.PATH}`;
  const child = spawn(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...QUIET, PATH, ...env },
    stdio: ["ignore", isResult ? 1 : 2, 2],
    shell: process.platform === "win32",
  });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`"${[program, ...args].join(" ")}" failed.`);
}

/**
 * @param {string[]} names
 * @param {string[]} [moreFolders]
 */
export function findProgram(names, moreFolders = []) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...moreFolders];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
