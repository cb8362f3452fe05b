import { z } from "zod";
import { closedObject, id, parseInput } from "../../core/fields";
import { whyStale } from "../../core/lifecycle/execute";
import type { Proposal } from "../../core/lifecycle/proposal";
import { RECORD_UNCHANGED } from "../../core/lifecycle/rechecks";
import { numberIn } from "../../core/lifecycle/reference";
import { canMove } from "../../core/lifecycle/status";
import { refuseField } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import type { Db } from "../../store/database";
import { storedJson } from "../../store/formats/upgrade";
import { parseState } from "../../store/proposals";
import type { Store } from "../../store/store";
import type { LockedWorkspace } from "../../store/write";
import type { Snapshot } from "../../workspace/snapshot";
import type { Applied, InsideTarget, Run, Subject } from "../target";

const actionSchema = z.object({
  action: closedObject({
    target_proposal_id: id.transform(numberIn).pipe(z.number("Must be a proposal's number or handle.")),
  }),
});

/** The revision that reviewers agreed to withdraw. */
type Aim = { id: number; hash: string };

const storedAim = storedJson<Aim>("inbox plan");

/** Withdraws another proposal. Until it has, its agent learns only that the other one is open. */
export class InboxTarget implements InsideTarget {
  constructor(
    private readonly store: Store,
    private readonly snapshot: Snapshot,
  ) {}

  async stage({ envelope, tenant }: Subject): Promise<Staging> {
    if (envelope.target_system.operation !== "withdraw") {
      throw refuseField("target_system.operation", "Target inbox has one operation, withdraw.");
    }
    const number = parseInput(actionSchema, envelope).action.target_proposal_id;
    const other = await this.read(this.store.read, number);
    if (!other || other.tenant !== tenant || !canMove(other.status, "withdrawn")) {
      throw refuseField("action.target_proposal_id", `No proposal #${number} is open to be withdrawn.`);
    }
    return {
      changes: [
        { kind: "json", label: `Proposal #${number}`, before: { withdrawn: false }, after: { withdrawn: true } },
      ],
      evidence: [],
      sealed: storedAim.write({ id: number, hash: other.revision.hash }),
      title: envelope.summary ?? `Withdraw proposal #${number}`,
      reversible: false,
    };
  }

  withdraws(sealed: string): number {
    return storedAim.read(sealed).id;
  }

  async recheck(sealed: string) {
    return { finding: (await this.compare(this.store.read, sealed)).finding, drift: [] };
  }

  async applyInside({ db }: LockedWorkspace, run: Run): Promise<Applied> {
    const { finding, other } = await this.compare(db, run.sealed);
    if (!other || !finding.passed)
      return { findings: [finding], ending: { outcome: "stale", reason: whyStale(finding), drift: [] } };
    const result = { action: "withdrew_proposal", target_proposal_id: other.id, target_title: other.revision.title };
    return { findings: [finding], ending: { outcome: "succeeded", result }, withdraws: other.id };
  }

  private async compare(db: Db, sealed: string) {
    const aim = storedAim.read(sealed);
    const other = await this.read(db, aim.id);
    const passed = other?.revision.hash === aim.hash && canMove(other.status, "withdrawn");
    const detail = passed ? null : `Proposal #${aim.id} has since been revised, run or closed.`;
    return { other, finding: { condition: RECORD_UNCHANGED, source: null, passed, detail } };
  }

  private async read(db: Db, number: number): Promise<Proposal | undefined> {
    const row = await db.proposal.findFirst({
      where: { workspaceId: this.snapshot.id, id: number },
      select: { state: true },
    });
    return row ? parseState(row) : undefined;
  }
}
