import type { Actor } from "../core/actor";
import { systemIn } from "../core/actor";
import type { Finish } from "../core/lifecycle/finish";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import { withWorkspace } from "../store/write";
import type { InsideTarget } from "../targets/target";
import type { Loaded } from "../workspace/loaded";
import { runAlone } from "../writer/batch";
import { outdateProposalsFor } from "../writer/outdate-files";
import { unlessRefused } from "../writer/run-command";
import type { Application } from "./run";

/** Starts, applies and finishes in one transaction, so the change and its record stand or fall together. */
export async function applyInside(
  store: Store,
  actor: Actor,
  { id, start, target, runFor }: Application<InsideTarget>,
): Promise<Loaded> {
  const answer = await withWorkspace(store, actor.workspaceId, async (workspace) => {
    const started = await runAlone(workspace, { actor, id, command: start });
    // What the refusal uncovered, such as an expiry, must still commit.
    if (started.refusal) return started;

    const {
      ending,
      findings,
      withdraws,
      changedFiles = [],
    } = await target.applyInside(workspace, runFor(started.proposal));
    if (withdraws) {
      const reason = `Proposal #${id} withdrew it.`;
      const { refusal } = await runAlone(workspace, {
        actor: systemIn(workspace.id),
        id: withdraws,
        command: { type: "withdraw", reason },
      });
      // Catching up has just closed it. Nothing commits, and the next try finds this one stale.
      if (refusal) throw new Refusal("unavailable", `Proposal #${withdraws} has just changed. Try again.`);
    }
    const command: Finish = {
      type: "finish",
      claimId: start.claimId,
      ending,
      findings: [...findings, ...start.findings],
    };
    const finished = await runAlone(workspace, { actor: systemIn(workspace.id), id, command });
    await outdateProposalsFor(workspace, changedFiles);
    return finished;
  });
  return unlessRefused(store, answer);
}
