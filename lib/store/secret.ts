import { hkdfSync, randomBytes } from "node:crypto";
import { accessSync, constants, existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/refusal";
import type { Config } from "./config";

type Purpose = "check" | "sessions" | "server-actions" | "set-up" | "audit-signing" | "secrets" | "result-tokens";

/** One secret gives each purpose a key of its own. */
export function deriveKey(secret: string, purpose: Purpose): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "countersign", purpose, 32));
}

/** Tells whether two secrets are the same, and nothing else about them. */
export function secretCheckOf(secret: string): string {
  return deriveKey(secret, "check").toString("hex");
}

export function cannotWrite(folder: string): Refusal {
  return new Refusal(
    "unavailable",
    `Cannot write to ${folder}: fix its permissions, or set COUNTERSIGN_DATA to another folder.`,
  );
}

export function prepareDataFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch {
    throw cannotWrite(folder);
  }
}

export function findSecret({ secret, dataFolder }: Config): string | undefined {
  const file = join(dataFolder, "secret");
  return secret ?? (existsSync(file) ? readFileSync(file, "utf8").trim() : undefined);
}

export function findOrCreateSecret(config: Config): string {
  const found = findSecret(config);
  if (found !== undefined) return found;
  prepareDataFolder(config.dataFolder);
  // Linking a finished file lets exactly one of several first starts win, and none reads half a secret.
  const file = join(config.dataFolder, "secret");
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch {
    if (!existsSync(file)) throw cannotWrite(config.dataFolder);
  } finally {
    rmSync(draft, { force: true });
  }
  return findOrCreateSecret(config);
}

export function wrongSecret(): Refusal {
  return new Refusal(
    "unavailable",
    "This database was set up with another secret: set COUNTERSIGN_SECRET to the one that its other nodes use, or put back its secret file.",
  );
}
