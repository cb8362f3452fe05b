import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { z } from "zod";
import type { Actor } from "../core/actor";
import { parseInput, text } from "../core/fields";
import { secretName } from "../core/settings/fields";
import { deriveKey } from "../store/secret";
import type { Store } from "../store/store";
import { administer, logChange } from "./administer";
import type { Snapshot } from "./snapshot";

const CIPHER = "aes-256-gcm";
const secretInput = z.object({
  name: secretName,
  value: text.trim().min(1, "Must not be empty.").max(10_000, "At most 10,000 characters."),
});

/** Authenticated with it, so that a ciphertext copied to another workspace or name does not open. */
const labelOf = (workspaceId: number, name: string) => Buffer.from(`${workspaceId} ${name}`);

/** By command only: a secret never passes through a page, and nothing reads one back to a caller. */
export function setSecret(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "operate", async (workspace) => {
    const { name, value } = parseInput(secretInput, input);
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, deriveKey(store.secret, "secrets"), nonce).setAAD(
      labelOf(workspace.id, name),
    );
    const encrypted = Buffer.concat([cipher.update(value), cipher.final()]);
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString("base64");
    const key = { workspaceId: workspace.id, name };
    await workspace.db.secret.upsert({
      where: { workspaceId_name: key },
      create: { ...key, sealed },
      update: { sealed },
    });
    logChange(workspace, actor, "secret.set", { name });
  });
}

export function openSecret(store: Store, snapshot: Snapshot, name: string): string | undefined {
  const sealed = snapshot.secrets.get(name);
  if (!sealed) return undefined;
  const bytes = Buffer.from(sealed, "base64");
  const decipher = createDecipheriv(CIPHER, deriveKey(store.secret, "secrets"), bytes.subarray(0, 12));
  decipher.setAAD(labelOf(snapshot.id, name)).setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
}

/** With its name, for an error that says which one to set. */
export function namedSecret(store: Store, snapshot: Snapshot, name: string) {
  return { name, value: openSecret(store, snapshot, name) };
}
