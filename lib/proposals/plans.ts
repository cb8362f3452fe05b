import type { Actor } from "../core/actor";
import { planSchema } from "../core/envelope/plan";
import { checkEnvelope } from "../core/envelope/revision";
import { parseInput } from "../core/fields";
import type { Json } from "../core/json/value";
import { asProposer } from "../core/lifecycle/submit";
import { PLAN_TARGET } from "../core/targets/staging";
import type { Store } from "../store/store";
import { submitEnvelope } from "./submit";

/** Wraps a bare plan in an envelope, and submits that like any other. */
export function submitPlan(store: Store, actor: Actor, input: Json, headerKey?: string) {
  const agent = asProposer(actor);
  parseInput(planSchema, input);
  // With no summary of its own, its title is the plan's, and so follows a revision.
  const envelope = { target_system: { name: PLAN_TARGET, operation: "review" }, action: {}, plan: input };
  return submitEnvelope(store, agent, checkEnvelope(envelope), headerKey);
}
