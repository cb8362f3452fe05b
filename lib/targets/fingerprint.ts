import { shortDigest } from "../core/digest";
import { FORMAT } from "../core/format";
import { canonicalJson } from "../core/json/stringify";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Policy } from "../core/policy/rule";
import { agentFingerprint } from "../core/targets/fingerprint";
import type { Reader } from "../store/proposals";
import { policyAt } from "../store/settings";
import { kindNamed } from "./registry";

/**
 * Stands for all in the settings that decides what running an operation would do. Wording, the order of keys and the
 * list of agents are left out.
 *
 * A revision's hash covers its fingerprint, but to tell whether a target has changed,
 * this is worked out for both versions of the settings, so a new default or a new field changes both alike.
 */
export function targetFingerprint({ targets, capabilities }: Policy, name: string, operation: string): string {
  const settings = targets.get(name);
  if (!settings) return agentFingerprint(name);
  const kind = kindNamed(settings.kind);
  const capability = capabilities.get(operation);
  const offered = capability?.target === name && {
    args: capability.args,
    late_args: capability.late_args,
    commit: capability.commit,
    ...kind?.capabilities?.behaviour(capability),
  };
  return `${settings.kind}:${FORMAT}:${shortDigest(canonicalJson([name, kind?.behaviour(settings) ?? null, offered]))}`;
}

/** Under the settings that last classified a proposal. A change to its target stops it from being classified again. */
export async function stagedFingerprint(
  { store, db, id }: Reader,
  proposal: Proposal,
  stored: string,
): Promise<string> {
  const policy = await policyAt(store, db, id, proposal.policy.version);
  if (policy.isUnreadable) return stored;
  return targetFingerprint(policy, proposal.target, proposal.revision.operation);
}
