import type { EventType } from "./event";
import { EVENT_TYPES } from "./event";
import { word } from "./fields";

/** `proposal` and `proposal.*` both stand for every proposal event, and `*` for every event. */
export function typesNamed(pattern: string): EventType[] {
  const noun = `${pattern.replace(/\.\*$/, "")}.`;
  return EVENT_TYPES.filter((type) => pattern === "*" || type === pattern || type.startsWith(noun));
}

export const eventPattern = word.refine(
  (type) => typesNamed(type).length > 0,
  "No such event type. Try proposal.approved or proposal.*.",
);
