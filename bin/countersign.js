#!/usr/bin/env node
import { existsSync } from "node:fs";

const bundle = new URL("../dist/cli.js", import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('Countersign is not built yet: run "npm run build" in its folder.');
  process.exitCode = 1;
}
