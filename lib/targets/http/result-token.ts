import { createHmac, timingSafeEqual } from "node:crypto";
import { Refusal } from "../../core/refusal";
import { deriveKey } from "../../store/secret";
import type { Store } from "../../store/store";

const TOKEN = /^cs_result_(\d{1,9})\.(\d{1,9})\.([\w-]{36})\.[\w-]{43}$/;

/** The one attempt that a token may report on. */
export interface TokenSubject {
  workspaceId: number;
  proposal: number;
  claimId: string;
}

export function resultToken(store: Store, { workspaceId, proposal, claimId }: TokenSubject): string {
  const subject = `${workspaceId}.${proposal}.${claimId}`;
  const signature = createHmac("sha256", deriveKey(store.secret, "result-tokens")).update(subject).digest("base64url");
  return `cs_result_${subject}.${signature}`;
}

export function readResultToken(store: Store, token: string): TokenSubject {
  const [, workspaceId, proposal, claimId] = TOKEN.exec(token) ?? [];
  const subject = { workspaceId: Number(workspaceId), proposal: Number(proposal), claimId: claimId ?? "" };
  const [given, expected] = [Buffer.from(token), Buffer.from(resultToken(store, subject))];
  if (claimId && given.length === expected.length && timingSafeEqual(given, expected)) return subject;
  throw new Refusal("unauthenticated", "Send the call's result_token as Authorization: Bearer TOKEN.");
}
