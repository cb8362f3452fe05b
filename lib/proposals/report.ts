import { z } from "zod";
import type { Actor } from "../core/actor";
import { closedObject, id, oneOf, parseInput } from "../core/fields";
import type { Json } from "../core/json/value";
import { currentAttempt, EXECUTION_OUTCOMES } from "../core/lifecycle/execution";
import { refuse } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { canSee } from "../core/lifecycle/visibility";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";

export const resultInput = closedObject({
  claim_id: id,
  outcome: oneOf(EXECUTION_OUTCOMES),
  result: z.custom<Json>().optional(),
});

export async function reportResult(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "execute");
  const { claim_id: claimId, outcome, result } = parseInput(resultInput, input);
  const loaded = await runCommand(store, actor, reference, {
    type: "report",
    claimId,
    outcome,
    result: result ?? undefined,
  });
  if (canSee(actor, loaded.proposal) || currentAttempt(loaded.proposal)) return loaded;
  throw refuse(
    loaded.proposal,
    "already_decided",
    "The result is on record. The proposal has since been revised, and this key may not read that revision.",
  );
}
