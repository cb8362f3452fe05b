import type { Envelope } from "../envelope/schema";
import type { Executor } from "../targets/staging";
import { isRead } from "../targets/staging";
import type { Verdict } from "./claims";
import type { Policy, Recheck } from "./rule";

/** The server tests these itself when execution starts, whether or not an envelope names them. */
const BUILT_IN = ["not_expired", "not_run_before", "agent_not_revoked"];

export function isBuiltIn(condition: string, executor: Executor): boolean {
  return BUILT_IN.includes(condition) || (isRead(executor) && condition === "record_unchanged");
}

export function statedRechecks({ state_rechecks: stated = [] }: Envelope): Recheck[] {
  return stated.map(({ condition, source }) => ({ condition, source: source ?? null }));
}

/** A re-check that nobody could ever answer would block the proposal after its approval, so it is sent back first. */
export function unanswerable(rechecks: Recheck[], target: string, { targets, sources }: Policy): Verdict | null {
  const executor = targets.get(target)?.kind ?? "agent";
  for (const { condition, source } of rechecks) {
    const configured = sources.get(source ?? "");
    const isAnswered = configured
      ? configured.kind === "http" || Object.hasOwn(configured.conditions, condition)
      : executor === "agent";
    if (isAnswered || isBuiltIn(condition, executor)) continue;
    const why = configured
      ? `source ${source} does not know it`
      : "the server executes this target, and no configured source answers it";
    return { outcome: "needs_context", reason: `The re-check ${condition} cannot be run: ${why}.` };
  }
  return null;
}
