import { signOut as endSession, signIn as startSession } from "next-auth/react";
import type { ActionResult } from "@/lib/core/action-result";
import { leaveFor } from "../data/leave";
import { discardAllDrafts } from "../data/use-draft";

/** Signs in, then loads the next page afresh so that nothing cached for someone else survives. */
export async function signIn(email: unknown, password: unknown, next: string): Promise<ActionResult> {
  const answer = await startSession("credentials", { email, password, redirect: false });
  if (!answer?.ok) {
    return {
      ok: false,
      code: "unauthenticated",
      message: answer?.error ?? "Signing in failed. Try again.",
      issues: [],
    };
  }
  location.assign(next);
  return { ok: true, value: undefined };
}

export async function signOut(): Promise<void> {
  await endSession({ redirect: false });
  leaveFor("/sign-in");
  discardAllDrafts();
}

export function signInWithProvider(next: string): void {
  void startSession("oidc", { callbackUrl: next });
}
