import { Webhook } from "standardwebhooks";
import { Refusal } from "../core/refusal";
import { SECOND } from "../core/time";
import type { Store } from "../store/store";
import { type Call, post, type Reply } from "./client";

export interface SignedCall extends Omit<Call, "headers"> {
  /** Stays the same when a call is repeated, so that its receiver can tell. */
  id: string;
  secret: { name: string; value: string | undefined };
}

/** Signs with a Standard Webhooks secret, or refuses with what is wrong with it. */
export function signerOf({ name, value }: SignedCall["secret"]): Webhook {
  try {
    if (value !== undefined) return new Webhook(value);
  } catch {
    // Its message may quote the secret.
  }
  throw new Refusal(
    "unavailable",
    `Secret ${name} ${value === undefined ? "is not set" : "is not whsec_ and base64"}. An operator makes one with echo "whsec_$(openssl rand -base64 32)", gives it to the receiver, and stores it with: countersign secret set ${name}`,
  );
}

export async function postSigned(store: Store, { id, secret, ...call }: SignedCall): Promise<Reply> {
  const now = new Date();
  try {
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / SECOND)),
      "webhook-signature": signerOf(secret).sign(id, now, call.body),
    };
    return await post(store, { ...call, headers });
  } catch (error) {
    if (error instanceof Refusal) return { kind: "not_sent", problem: error.message };
    throw error;
  }
}
