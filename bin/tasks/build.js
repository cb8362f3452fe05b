import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { generateClients, generateRouteTable } from "./generate.js";
import { progress, ROOT, run } from "./shell.js";
import { stamp } from "./stamp.js";

const SOURCES = [
  "app",
  "bin",
  "components",
  "lib",
  "prisma",
  "public",
  "next.config.mjs",
  "package.json",
  "package-lock.json",
];

/** A packed copy comes built, and has no sources. */
export const isPacked = !existsSync(join(ROOT, "app"));

/** Compiled modules are tied to Node's ABI, so another Node needs another install. */
export const installStamp = () =>
  stamp("node_modules/.countersign-stamp", ["package-lock.json"], process.versions.modules);

export async function installIfNeeded({ thenBuild = true } = {}) {
  if (installStamp().isFresh) return;
  progress("Installing dependencies. If SQLite has to be compiled, this takes about two minutes.");
  await run(["npm", "ci", "--include=dev", "--no-audit", "--loglevel=error"], {
    env: { COUNTERSIGN_SKIP_BUILD: thenBuild ? undefined : "1" },
  });
}

/**
 * Every file lands in one folder, so that a module can start a thread by its name.
 * @param {Record<string, string>} entryPoints
 * @param {string} outdir
 * @returns {import("esbuild").BuildOptions}
 */
export function bundleOptions(entryPoints, outdir) {
  return {
    absWorkingDir: ROOT,
    entryPoints: {
      ...entryPoints,
      "large-request-thread": "bin/threads/large-request.ts",
      "verify-thread": "bin/threads/verify.ts",
    },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
  };
}

async function bundleCommand() {
  const { build } = await import("esbuild");
  generateRouteTable();
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  await build(bundleOptions({ cli: "bin/cli.ts" }, "dist"));
}

export async function buildIfNeeded() {
  const built = stamp("dist/.stamp", SOURCES);
  if (built.isFresh && existsSync(join(ROOT, ".next/BUILD_ID"))) return;
  progress("Generating the database clients");
  await generateClients();
  progress("Building the command");
  await bundleCommand();
  progress("Building the web app");
  // Turbopack's output relies on symbolic links, which `npm pack` drops.
  await run(["next", "build", "--webpack"], { env: { NODE_ENV: "production" } });
  built.save();
}
