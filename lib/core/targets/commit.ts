import type { Proposal } from "../lifecycle/proposal";
import { runsOnServer } from "../lifecycle/proposal";
import type { Policy } from "../policy/rule";
import type { Capability, CommitMode } from "../settings/settings";

export function capabilityOf({ target, revision }: Proposal, { capabilities }: Policy): Capability | undefined {
  const capability = capabilities.get(revision.operation);
  return capability?.target === target ? capability : undefined;
}

export function namesAgent(capability: Capability | undefined, agent: string): boolean {
  return capability?.agents?.some((name) => name === agent || name === "*") ?? false;
}

export function mayUse(capability: Capability, agent: string): boolean {
  return !capability.agents || namesAgent(capability, agent);
}

/** Late arguments come with the execute call, so a capability that has any waits for it. */
export function isManual({ commit, late_args: late }: Capability): boolean {
  return commit === "manual" || Object.keys(late).length > 0;
}

/** Whether an approval has the server run a proposal, or waits for an execute call. Undefined if an agent runs it. */
export function commitOf(proposal: Proposal, policy: Policy): CommitMode | undefined {
  const target = policy.targets.get(proposal.target);
  if (!target || !runsOnServer(proposal)) return undefined;
  const capability = capabilityOf(proposal, policy);
  if (capability) return isManual(capability) ? "manual" : "auto";
  return target.commit ?? "auto";
}
