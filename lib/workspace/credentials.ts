import { randomBytes } from "node:crypto";
import { sha256 } from "../core/digest";

const PREFIXES = { key: "cs_key_", token: "cs_pat_", link: "" } as const;

/** Random enough that a plain digest is safe to store. The prefix lets secret scanners spot a leak. */
export function mintCredential(kind: keyof typeof PREFIXES) {
  const secret = PREFIXES[kind] + randomBytes(24).toString("hex");
  return { secret, digest: sha256(secret), hint: secret.slice(-4) };
}
