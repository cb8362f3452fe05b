"use server";

import { asMember } from "@/lib/api/browser";
import { resendDelivery, testWebhook } from "@/lib/notify/deliveries";

export async function test(workspace: string, input: unknown) {
  return asMember(workspace, testWebhook, input);
}

export async function resend(workspace: string, input: unknown) {
  return asMember(workspace, resendDelivery, input);
}
