import { fieldOf, type Json, type JsonObject } from "../json/value";

export interface Message {
  /** Header name and addresses, in reading order. */
  recipients: [field: string, addresses: string[]][];
  subject: string | null;
  body: string;
  /** Every field of the action that the message does not show. */
  rest: JsonObject;
}

const MAIN_RECIPIENTS = ["to", "recipient"];
const ADDRESS_FIELDS = ["from", ...MAIN_RECIPIENTS, "cc", "bcc"];
const BODY_FIELDS = ["body", "body_draft", "text"];

function addressesIn(value: Json | undefined): string[] | null {
  const list = Array.isArray(value) ? value : [value];
  return list.length > 0 && list.every((item) => typeof item === "string") ? list : null;
}

/** Reads an action as a message when it has a recipient and a text. */
export function asMessage(action: JsonObject): Message | null {
  const recipients = ADDRESS_FIELDS.flatMap((field): Message["recipients"] => {
    const addresses = addressesIn(fieldOf(action, field));
    return addresses ? [[field, addresses]] : [];
  });
  const bodyField = BODY_FIELDS.find((field) => typeof fieldOf(action, field) === "string");
  if (!bodyField || !recipients.some(([field]) => MAIN_RECIPIENTS.includes(field))) return null;

  const subject = typeof action.subject === "string" ? action.subject : null;
  const shown = new Set([bodyField, ...recipients.map(([field]) => field), ...(subject === null ? [] : ["subject"])]);
  const rest = Object.fromEntries(Object.entries(action).filter(([field]) => !shown.has(field)));
  return { recipients, subject, body: String(action[bodyField]), rest };
}
