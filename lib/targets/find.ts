import type { Policy } from "../core/policy/rule";
import { Refusal, refuseField } from "../core/refusal";
import type { Capability } from "../core/settings/settings";
import { checkArguments } from "../core/targets/arguments";
import { mayUse } from "../core/targets/commit";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { kindNamed } from "./registry";
import type { Subject, Target } from "./target";

/** Undefined for a name that is not configured, which an agent executes. */
export function findTarget(store: Store, snapshot: Snapshot, name: string): Target | undefined {
  const settings = snapshot.policy.targets.get(name);
  if (!settings) return undefined;
  const kind = kindNamed(settings.kind);
  if (!kind) throw new Refusal("unavailable", `Target ${name} is of kind ${settings.kind}, which this server lacks.`);
  return kind.open({ store, snapshot, name, settings, capabilities: capabilitiesOf(snapshot.policy, name) });
}

export function requireTarget(store: Store, snapshot: Snapshot, name: string): Target {
  const target = findTarget(store, snapshot, name);
  if (!target) throw new Refusal("not_found", `The settings have no target named ${name}.`);
  return target;
}

function capabilitiesOf({ capabilities }: Policy, name: string): Map<string, Capability> {
  return new Map([...capabilities].filter(([, { target }]) => target === name));
}

/** On a kind that has capabilities, why an agent cannot propose this operation. Null when it can. */
export function whyNotOffered(policy: Policy, agent: string, target: string, operation: string): Refusal | null {
  if (!kindNamed(policy.targets.get(target)?.kind ?? "")?.capabilities) return null;
  const capability = policy.capabilities.get(operation);
  if (capability?.target === target) {
    return mayUse(capability, agent) ? null : new Refusal("forbidden", `This agent may not use ${operation}.`);
  }
  const usable = [...capabilitiesOf(policy, target)].flatMap(([name, other]) => (mayUse(other, agent) ? name : []));
  return refuseField(
    "target_system.operation",
    `Target ${target} changes only through its capabilities: ${usable.join(", ") || "none"}.`,
  );
}

/** Refuses a call that is not one of its target's capabilities, with fitting arguments. */
export function requireCapability(policy: Policy, { agent, envelope }: Pick<Subject, "agent" | "envelope">): void {
  const { name, operation } = envelope.target_system;
  const refusal = whyNotOffered(policy, agent, name, operation);
  if (refusal) throw refusal;
  const capability = policy.capabilities.get(operation);
  if (capability?.target === name) checkArguments(capability.args, envelope.action, "action");
}
