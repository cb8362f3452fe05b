"use server";

import { attempt } from "@/lib/api/browser";
import { servedStore } from "@/lib/store/store";
import { redeemLink } from "@/lib/workspace/links";

export async function joinAction(fields: unknown) {
  return attempt(() => redeemLink(servedStore(), fields));
}
