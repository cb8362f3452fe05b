import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { z } from "zod";
import { canonicalJson } from "../core/json/stringify";
import { Refusal } from "../core/refusal";
import { deriveKey } from "../store/secret";

/** The fixed start of an Ed25519 private key in PKCS #8 (RFC 8410); the 32-byte seed follows it. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

const position = z.number().int().nullable();
const hash = z.string().nullable();

export const checkpointSchema = z.strictObject({
  type: z.literal("checkpoint"),
  workspace: z.string(),
  /** The range and filters that were asked for. Times are UTC. */
  query: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  /** False when filters left events out of the range. */
  contiguous: z.boolean(),
  count: z.number().int(),
  first_seq: position,
  last_seq: position,
  last_hash: hash,
  /** The end of the whole log when the export was made. */
  head_seq: z.number().int(),
  head_hash: hash,
  /** SHA-256 of all lines before this one, each ending in a line feed. */
  digest: z.string(),
  signed_at: z.string(),
  public_key: z.string(),
  signature: z.string(),
});

export type Checkpoint = z.output<typeof checkpointSchema>;

function privateKeyOf(secret: string): KeyObject {
  return createPrivateKey({
    key: Buffer.concat([PKCS8_PREFIX, deriveKey(secret, "audit-signing")]),
    format: "der",
    type: "pkcs8",
  });
}

/** Base64 of the key's SubjectPublicKeyInfo: the one line of its PEM file. */
export function publicKeyOf(secret: string): string {
  return createPublicKey(privateKeyOf(secret)).export({ format: "der", type: "spki" }).toString("base64");
}

export function signCheckpoint(secret: string, fields: Omit<Checkpoint, "public_key" | "signature">): Checkpoint {
  const signed = { ...fields, public_key: publicKeyOf(secret) };
  return {
    ...signed,
    signature: sign(null, Buffer.from(canonicalJson(signed)), privateKeyOf(secret)).toString("base64"),
  };
}

function importPublicKey(text: string): KeyObject | undefined {
  try {
    return createPublicKey({ key: Buffer.from(text, "base64"), format: "der", type: "spki" });
  } catch {
    return undefined;
  }
}

export function parsePublicKey(text: string): string {
  const key = text.replace(/-----[A-Z ]+-----|\s/g, "");
  if (importPublicKey(key)?.asymmetricKeyType === "ed25519") return key;
  throw new Refusal("invalid", 'That is not a public key. Pass the line that "countersign audit public-key" prints.');
}

export function signatureHolds({ signature, ...signed }: Checkpoint): boolean {
  const key = importPublicKey(signed.public_key);
  return (
    key?.asymmetricKeyType === "ed25519" &&
    verify(null, Buffer.from(canonicalJson(signed)), key, Buffer.from(signature, "base64"))
  );
}
