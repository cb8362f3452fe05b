#!/usr/bin/env node
import { existsSync } from "node:fs";

// Claude Code lets a tool run on any exit code of a hook but 2, so every failure must be that one.
if (process.argv.includes("hook")) process.on("exit", (code) => code && process.exit(2));

const bundle = new URL("../dist/cli.js", import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('Countersign is not built yet: run "npm run build" in its folder.');
  process.exitCode = 1;
}
