"use server";

import { setMailPreference } from "@/lib/notify/preferences";
import { changePassword as changeOwnPassword } from "@/lib/workspace/account";
import { endSession as endOwnSession } from "@/lib/workspace/sessions";
import { change } from "../../change";

export async function changePassword(workspace: string, input: unknown) {
  return change(workspace, (store, _person, fields, session) => changeOwnPassword(store, session, fields), input);
}

export async function endSession(workspace: string, input: unknown) {
  return change(workspace, (store, _person, fields, session) => endOwnSession(store, session, fields), input);
}

export async function setMail(workspace: string, input: unknown) {
  return change(workspace, setMailPreference, input);
}
