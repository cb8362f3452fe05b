import pLimit from "p-limit";
import type { Person } from "../core/actor";
import { parseInput } from "../core/fields";
import type { BulkResult } from "../core/view/bulk";
import { decideInBulk } from "../proposals/decide";
import { reviseProposal } from "../proposals/revise";
import type { Decided } from "../proposals/revise-and-approve";
import { withdrawProposal } from "../proposals/withdraw";
import { asRefusal } from "../store/outage";
import type { Store } from "../store/store";
import { bulkInput, previewBulk } from "./bulk-preview";

/** These may read a target, which has only a few connections, or hold a whole revision. */
const REVISIONS_AT_ONCE = 8;

/** Makes one move on each of the revisions that a person saw listed. One that is refused stops no other. */
export async function moveInBulk(store: Store, person: Person, input: unknown): Promise<BulkResult[]> {
  const lines = await previewBulk(store, person, input);
  const { move, items, reason } = parseInput(bulkInput, input);
  const inTurn = pLimit(REVISIONS_AT_ONCE);

  function make({ id, hash, status, leave_out = [] }: (typeof items)[number]): Promise<Decided> {
    const seen = { hash, if_status: status };
    if (move === "renew") return inTurn(reviseProposal, store, person, id, seen);
    if (move === "withdraw") return withdrawProposal(store, person, id, { ...seen, reason });
    const decide = () => decideInBulk(store, person, id, { ...seen, verdict: move, reason, leave_out });
    return leave_out.length > 0 ? inTurn(decide) : decide();
  }

  return Promise.all(
    items.map(async (item, index): Promise<BulkResult> => {
      const refusal = lines[index]?.leftOutBecause;
      if (refusal) return { id: item.id, refusal, status: null };
      return make(item).then(
        ({ proposal, notApproved }) => ({ id: item.id, refusal: notApproved ?? null, status: proposal.status }),
        (error) => ({
          id: item.id,
          refusal: asRefusal(error)?.message ?? "Something went wrong on the server.",
          status: null,
        }),
      );
    }),
  );
}
