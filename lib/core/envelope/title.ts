import { PLAN_TARGET } from "../targets/staging";
import { sentenceCase, shorten } from "../text";
import type { Envelope } from "./envelope";

const TITLE_LENGTH = 200;

/** Titles reach logs and notices, so they never draw on `action`. */
export function titleOf(envelope: Envelope): string {
  const { name, operation } = envelope.target_system;
  const record = recordLabel(envelope);
  const made = `${sentenceCase(operation)} ${record ? `for ${record}` : `in ${name}`}`;
  const planned = name === PLAN_TARGET ? String(envelope.plan?.summary) : undefined;
  return shorten((envelope.summary ?? planned)?.trim() ?? made, TITLE_LENGTH);
}

export function recordLabel({ affected_record: record }: Pick<Envelope, "affected_record">): string | null {
  const label = [record?.type, record?.id ?? record?.name].filter(Boolean).join(" ");
  return label ? shorten(label, TITLE_LENGTH) : null;
}
