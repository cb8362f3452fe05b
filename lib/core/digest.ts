import { hash } from "node:crypto";

export function sha256(text: string): string {
  return `sha256:${hash("sha256", text)}`;
}

/** 132 bits of SHA-256, for index columns where a full digest would only cost space. */
export function shortDigest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
