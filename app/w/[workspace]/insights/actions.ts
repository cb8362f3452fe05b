"use server";

import { change } from "@/app/w/[workspace]/change";
import { dismissSuggestion } from "@/lib/reports/suggestions";

export async function dismiss(workspace: string, input: unknown) {
  return change(workspace, dismissSuggestion, input);
}
