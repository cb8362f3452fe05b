import type { Envelope } from "../envelope/envelope";
import type { Verdict } from "./claims";
import type { Facts, Policy, Recheck } from "./rule";

/** The server tests these itself when execution starts, whether or not an envelope names them. */
const BUILT_IN = ["not_expired", "not_run_before", "agent_not_revoked"];

export function isBuiltIn(condition: string, isRead: boolean): boolean {
  return BUILT_IN.includes(condition) || (isRead && condition === "record_unchanged");
}

export function statedRechecks({ state_rechecks: stated = [] }: Envelope): Recheck[] {
  return stated.map(({ condition, source }) => ({ condition, source: source ?? null }));
}

/** A re-check that nobody could ever answer would block the proposal after its approval, so it is sent back first. */
export function unanswerable(
  rechecks: Recheck[],
  { envelope, isRead = false }: Facts,
  { targets, sources }: Policy,
): Verdict | null {
  for (const { condition, source } of rechecks) {
    const configured = sources.get(source ?? "");
    const isAnswered = configured
      ? !("conditions" in configured) || Object.hasOwn(configured.conditions, condition)
      : !targets.has(envelope.target_system.name);
    if (isAnswered || isBuiltIn(condition, isRead)) continue;
    const why = configured
      ? `source ${source} does not know it`
      : "the server executes this target, and no configured source answers it";
    return { outcome: "needs_context", reason: `The re-check ${condition} cannot be run: ${why}.` };
  }
  return null;
}
