import { z } from "zod";
import type { Person } from "../core/actor";
import { shortDigest } from "../core/digest";
import { closedObject, listOf, parseInput, text } from "../core/fields";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { idOf } from "../core/lifecycle/reference";
import { rowChoicesOf } from "../core/lifecycle/row-choices";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import type { Db } from "../store/database";
import { storedJson } from "../store/formats/upgrade";
import type { Store } from "../store/store";
import { withWorkspace } from "../store/write";
import { runAlone } from "../writer/batch";
import { unlessRefused } from "../writer/run-command";

const storedNames = storedJson<string[]>("row choice");

const choiceInput = closedObject({ rows: listOf(text, LIMITS.changes), included: z.boolean() });

/** Rows of earlier revisions stay in the list, in case a later one has them again. */
const MOST_NAMES = 3 * LIMITS.changes;

function keyFor({ workspaceId, email }: Person, proposalId: number) {
  return { workspaceId, proposalId, email };
}

/** The names of the rows that a person has unticked, and the digest that an approval shows for them. */
export async function untickedRows(db: Db, person: Person, proposalId: number) {
  const row = await db.rowChoice.findFirst({ where: keyFor(person, proposalId) });
  return { names: row ? storedNames.read(row.unticked) : [], digest: row ? shortDigest(row.unticked) : undefined };
}

/** Ticks or unticks rows by name, so that the choice holds through revisions, on every device and in bulk. */
export async function chooseProposalRows(store: Store, person: Person, reference: Reference, input: unknown) {
  requirePermission(person, "decide");
  const { rows, included } = parseInput(choiceInput, input);
  const id = idOf(reference);
  const key = keyFor(person, id);

  const answer = await withWorkspace(store, person.workspaceId, async (workspace) => {
    const names = new Set((await untickedRows(workspace.db, person, id)).names);
    for (const row of rows) names[included ? "delete" : "add"](row);
    const unticked = storedNames.write([...names]);
    if (names.size > MOST_NAMES || unticked.length > LIMITS.bodyBytes) {
      throw new Refusal("too_large", "That is too many unticked rows. Reject the proposal instead.");
    }

    const digest = names.size > 0 ? shortDigest(unticked) : undefined;
    const chosen = await runAlone(workspace, { actor: person, id, command: { type: "choose_rows", digest } });
    if (chosen.refusal) return chosen;
    await workspace.db.rowChoice.deleteMany({ where: key });
    if (digest) await workspace.db.rowChoice.create({ data: { ...key, unticked } });
    return chosen;
  });
  return unlessRefused(store, answer);
}

/** The proposal says whether there are any, so most are answered without a read. */
export async function untickedNames(store: Store, person: Person, proposal: Proposal): Promise<string[]> {
  return rowChoicesOf(proposal, person) ? (await untickedRows(store.read, person, proposal.id)).names : [];
}
