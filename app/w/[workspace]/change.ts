import { refresh } from "next/cache";
import { asMember } from "@/lib/api/browser";

/** Runs a verb, and sends the page back as it now stands. */
export const change: typeof asMember = async (workspace, verb, input) => {
  const result = await asMember(workspace, verb, input);
  if (result.ok) refresh();
  return result;
};
