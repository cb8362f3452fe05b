import { withPerson } from "../policy/quorum";
import type { Draft } from "./draft";

export function personOnlyBecause(cause: string): string {
  return `${cause}, so a person decides.`;
}

/** Once a person has stepped in, no rule or reviewing agent alone approves this proposal again. */
export function keepWithPeople(draft: Draft, cause: string): void {
  const { policy } = draft.proposal;
  const personOnly = personOnlyBecause(cause);
  const verdict = policy.outcome === "allow" ? ({ outcome: "require_approval", reason: personOnly } as const) : {};
  draft.update({ personOnly, policy: { ...policy, ...verdict, quorums: withPerson(policy.quorums) } });
}
