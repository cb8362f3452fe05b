#!/usr/bin/env node
import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// Prisma's query compiler is WebAssembly, and its plans are cached. Optimising it costs 60 MB and a third of a
// command's time. And on a machine with memory to spare, V8 lets the heap reach four times what is live.
for (const flag of ["no-wasm-dynamic-tiering", "no-wasm-tier-up", "heap-growing-percent=50"])
  setFlagsFromString(`--${flag}`);

// Claude Code lets a tool run on any exit code of a hook but 2, so every failure must be that one.
if (process.argv.includes("hook")) process.on("exit", (code) => code && process.exit(2));

const bundle = new URL("../dist/cli.js", import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('Countersign is not built yet: run "npm run build" in its folder.');
  process.exitCode = 1;
}
