"use server";

import { refresh } from "next/cache";
import { asMember } from "@/lib/api/browser";
import { saveSettings } from "@/lib/reports/save-impact";
import { draftSuggestion } from "@/lib/reports/suggestions";
import { draftRule } from "@/lib/settings/versions";

/** The page is sent again after a refusal too, so that it can show what another Admin has saved. */
export async function save(
  workspace: string,
  input: { text: string; base_version: number; accepted: Record<string, number> },
) {
  const result = await asMember(workspace, saveSettings, { ...input, base_version: input.base_version ?? 0 });
  refresh();
  return result;
}

export async function addRule(workspace: string, input: unknown) {
  return asMember(workspace, async (_store, person) => draftRule(person, input), input);
}

export async function addSuggestion(workspace: string, input: unknown) {
  return asMember(workspace, draftSuggestion, input);
}
