import { envelopeForRules, type RevisionContent } from "../../core/envelope/revision";
import type { Proposal } from "../../core/lifecycle/proposal";
import { type DueRecheck, type Finding, rechecksOf } from "../../core/lifecycle/rechecks";
import { Refusal } from "../../core/refusal";
import type { Store } from "../../store/store";
import { requireTarget } from "../../targets/registry";
import type { Subject } from "../../targets/target";
import type { Snapshot } from "../../workspace/snapshot";
import type { Loaded } from "../present";

export function subjectOf({ agent, tenant, principal }: Proposal, content: RevisionContent): Subject {
  return { agent: agent.name, tenant, principal, envelope: envelopeForRules(content) };
}

/** The re-checks that configured sources answer, each with the target that its source reads. */
export function sourcedRechecks({ proposal, snapshot }: Loaded): (DueRecheck & { target: string })[] {
  return rechecksOf(proposal).flatMap((check) => {
    const target = snapshot.policy.sources.get(check.source ?? "")?.target;
    return check.answeredBy === "source" && target ? { ...check, target } : [];
  });
}

/** A source that cannot answer gives a finding that says so, which is never a pass. */
export async function askSources(
  store: Store,
  snapshot: Snapshot,
  rechecks: ReturnType<typeof sourcedRechecks>,
  subject: Subject,
): Promise<Finding[]> {
  const answers = rechecks.map(({ condition, source, target }) =>
    requireTarget(store, snapshot, target)
      .answer([{ condition, source }], subject)
      .catch((error): Finding[] => {
        if (!(error instanceof Refusal)) throw error;
        // A database's own message may quote a value, and this one goes in the log.
        return [
          {
            condition,
            source,
            passed: null,
            detail: error.details.issues ? `Target ${target} refused its query.` : error.message,
          },
        ];
      }),
  );
  return (await Promise.all(answers)).flat();
}
