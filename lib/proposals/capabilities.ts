import type { Actor } from "../core/actor";
import { jsonObject, parseInput } from "../core/fields";
import type { Json } from "../core/json/value";
import { asProposer } from "../core/lifecycle/submit";
import { requirePermission } from "../core/permissions";
import type { Policy } from "../core/policy/rule";
import { Refusal } from "../core/refusal";
import { checkArguments } from "../core/targets/arguments";
import { isManual, mayUse } from "../core/targets/commit";
import type { Store } from "../store/store";
import { kindNamed } from "../targets/registry";
import { currentSnapshot } from "../workspace/snapshot";
import { envelopeAround, submitEnvelope } from "./submit";

/** What a caller needs in order to use each capability, and nothing of its tables or bindings. */
export function capabilitiesFor({ capabilities }: Policy, actor: Actor) {
  return [...capabilities]
    .filter(([, capability]) => actor.type !== "agent" || mayUse(capability, actor.name))
    .map(([name, capability]) => {
      const { kind, target, description = null, args, late_args } = capability;
      return {
        name,
        target,
        description,
        args,
        late_args,
        ...kindNamed(kind)?.capabilities?.describe(capability),
        commit: isManual(capability) ? "manual" : "auto",
      };
    });
}

export type CapabilityEntry = ReturnType<typeof capabilitiesFor>[number];

export async function listCapabilities(store: Store, actor: Actor) {
  requirePermission(actor, "read");
  return { items: capabilitiesFor((await currentSnapshot(store, actor.workspaceId)).policy, actor) };
}

/** Builds the envelope that a call stands for, and submits it like any other. */
export async function invokeCapability(store: Store, actor: Actor, asked: string, input: Json, headerKey?: string) {
  requirePermission(actor, "proposeActions");
  const agent = asProposer(actor);
  const name = asked.trim().toLowerCase();
  const capability = (await currentSnapshot(store, actor.workspaceId)).policy.capabilities.get(name);
  if (!capability) throw new Refusal("not_found", "No such capability. GET /api/v1/capabilities lists them.");

  const { args, ...fields } = parseInput(jsonObject, input);
  const action = parseInput(jsonObject, args ?? {});
  checkArguments(capability.args, action, "args");
  return submitEnvelope(
    store,
    agent,
    envelopeAround(fields, { name: capability.target, operation: name }, action),
    headerKey,
  );
}
