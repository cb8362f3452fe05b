import { systemIn } from "../core/actor";
import { touchKey } from "../core/envelope/touch-keys";
import { keyOf } from "../core/files/path";
import { RECORD_UNCHANGED } from "../core/lifecycle/rechecks";
import { isAwaitingExecution } from "../core/lifecycle/status";
import { loadById } from "../store/proposals";
import type { LockedWorkspace } from "../store/write";
import type { Task } from "./batch";
import { runBatch } from "./batch";

const NEIGHBOURS_READ = 200;

/** Spares reviewers a decision that could not be carried out. Any that this misses goes stale when it runs. */
export async function outdateProposalsFor(workspace: LockedWorkspace, paths: string[]): Promise<void> {
  for (const path of paths) {
    const touches = await workspace.db.touch.findMany({
      where: { workspaceId: workspace.id, key: touchKey({ type: "file", id: path }, null) },
      orderBy: { proposalId: "desc" },
      take: NEIGHBOURS_READ,
    });
    const finding = {
      condition: RECORD_UNCHANGED,
      source: null,
      passed: false,
      detail: `${path} has changed since this was proposed.`,
    };
    const tasks = (
      await loadById(
        workspace,
        touches.map(({ proposalId }) => proposalId),
      )
    )
      .map(({ proposal }) => proposal)
      .filter(({ status, revision }) => isAwaitingExecution(status) && revision.files?.map(keyOf).includes(keyOf(path)))
      .map(
        ({ id, revision: { hash } }): Task => ({
          actor: systemIn(workspace.id),
          id,
          command: { type: "checked", hash, findings: [finding], drift: [] },
        }),
      );
    await runBatch(workspace, tasks);
  }
}
