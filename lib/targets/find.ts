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

/** On a kind that has capabilities, refuses a call that is not one of them with fitting arguments. */
export function requireCapability(policy: Policy, { agent, envelope }: Subject): void {
  const { name, operation } = envelope.target_system;
  if (!kindNamed(policy.targets.get(name)?.kind ?? "")?.capabilities) return;
  const offered = capabilitiesOf(policy, name);
  const capability = offered.get(operation);
  if (!capability) {
    const usable = [...offered].flatMap(([one, settings]) => (mayUse(settings, agent) ? one : []));
    throw refuseField(
      "target_system.operation",
      `Target ${name} changes only through its capabilities: ${usable.join(", ") || "none"}.`,
    );
  }
  if (!mayUse(capability, agent)) throw new Refusal("forbidden", `This agent may not use ${operation}.`);
  checkArguments(capability.args, envelope.action, "action");
}
