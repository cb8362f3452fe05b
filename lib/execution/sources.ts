import { systemIn } from "../core/actor";
import type { RevisionContent } from "../core/envelope/revision";
import type { Finding } from "../core/lifecycle/finding";
import type { Proposal } from "../core/lifecycle/proposal";
import type { DueRecheck } from "../core/lifecycle/rechecks";
import { rechecksOf } from "../core/lifecycle/rechecks";
import type { Recheck } from "../core/policy/rule";
import { Refusal } from "../core/refusal";
import { envelopeForRules } from "../store/revisions";
import type { Store } from "../store/store";
import { requireTarget } from "../targets/find";
import { askOverHttp } from "../targets/http/http-source";
import type { Subject } from "../targets/target";
import { present } from "../views/present";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";

type Sourced = DueRecheck & { source: string; target: string | null };

export function subjectOf({ agent, tenant, principal }: Proposal, content: RevisionContent): Subject {
  return { agent: agent.name, tenant, principal, envelope: envelopeForRules(content) };
}

/** The re-checks that configured sources answer, each with the target that its source reads, if it reads one. */
export function sourcedRechecks({ proposal, snapshot }: Loaded): Sourced[] {
  return rechecksOf(proposal).flatMap(({ source, ...check }) => {
    const settings = snapshot.policy.sources.get(source ?? "");
    if (check.answeredBy !== "source" || !source || !settings) return [];
    return { ...check, source, target: "target" in settings ? settings.target : null };
  });
}

/** A source that cannot answer gives a finding that says so, which is never a pass. */
export async function askSources(store: Store, loaded: Loaded, rechecks: Sourced[]): Promise<Finding[]> {
  const answers = [...loaded.snapshot.policy.sources].map(async ([source, settings]) => {
    const own = rechecks.filter((check) => check.source === source);
    if (own.length === 0) return [];
    if ("target" in settings)
      return (await Promise.all(own.map((check) => askTarget(store, loaded, settings.target, check)))).flat();
    const conditions = own.map(({ condition }) => condition);
    return askOverHttp(store, loaded.snapshot, {
      source,
      settings,
      conditions,
      proposal: await present(store, systemIn(loaded.snapshot.id), loaded),
    });
  });
  return (await Promise.all(answers)).flat();
}

async function askTarget(
  store: Store,
  loaded: Loaded,
  name: string,
  { condition, source }: Recheck,
): Promise<Finding[]> {
  const subject = subjectOf(loaded.proposal, await contentOf(store, loaded));
  try {
    return (await requireTarget(store, loaded.snapshot, name).answer?.([{ condition, source }], subject)) ?? [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A database's own message may quote a value, and this one goes in the log.
    const detail = error.details.issues ? `Target ${name} refused its query.` : error.message;
    return [{ condition, source, passed: null, detail }];
  }
}
