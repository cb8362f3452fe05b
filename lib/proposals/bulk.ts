import pLimit from "p-limit";
import type { Person } from "../core/actor";
import { closedObject, listOf, note, oneOf, optional, parseInput, revisionHash } from "../core/fields";
import type { Command } from "../core/lifecycle/advance";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import type { BulkResult } from "../core/view/list";
import { BULK_MOVES } from "../core/view/list";
import { asRefusal } from "../store/outage";
import { positiveInt } from "../store/paging";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { reviseProposal } from "./revise";

const bulkInput = closedObject({
  move: oneOf(BULK_MOVES),
  items: listOf(closedObject({ id: positiveInt, hash: revisionHash }), LIMITS.bulk),
  reason: optional(note),
});

/** Renewing may read a target, which has only a few connections. */
const RENEWALS_AT_ONCE = 8;

/** Makes one move on each of the revisions that a person saw listed. One that is refused stops no other. */
export async function moveInBulk(store: Store, person: Person, input: unknown): Promise<BulkResult[]> {
  requirePermission(person, "decide");
  const { move, items, reason } = parseInput(bulkInput, input);
  const inTurn = pLimit(RENEWALS_AT_ONCE);

  function make({ id, hash }: (typeof items)[number]): Promise<Loaded> {
    if (move === "renew") return inTurn(reviseProposal, store, person, id, { hash });
    const command: Command =
      move === "withdraw"
        ? { type: "withdraw", hash, reason }
        : { type: "decide", verdict: move, hash, reason, inBulk: true };
    return runCommand(store, person, id, command);
  }

  return Promise.all(
    items.map((item) =>
      make(item).then(
        ({ proposal }) => ({ id: item.id, refusal: null, status: proposal.status }),
        (error) => ({
          id: item.id,
          refusal: asRefusal(error)?.message ?? "Something went wrong on the server.",
          status: null,
        }),
      ),
    ),
  );
}
