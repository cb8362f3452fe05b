import type { Change } from "../core/envelope/changes";
import { touchedBy } from "../core/envelope/touched";
import type { Proposal } from "../core/lifecycle/proposal";
import { DAY } from "../core/time";
import type { Card } from "../core/view/card";
import type { Store } from "../store/store";
import { visitDue } from "./worker";
import { parseState, recordKey } from "./writer/tables";

const RECENTLY = 30 * DAY;
const NEIGHBOURS_READ = 100;
const NEIGHBOURS_SHOWN = 5;
const KEYS_PER_QUERY = 500;

/** Other proposals for the same record, row or file that are still open, or were rejected lately. */
export async function relatedTo(
  store: Store,
  workspaceId: number,
  proposal: Proposal,
  changes: Change[],
): Promise<Card["related"]> {
  const { recordId, record } = proposal.revision;
  const touching = await revisionsTouching(store, workspaceId, touchedBy(changes, proposal));
  if (recordId === null && touching.length === 0) return [];
  await visitDue(store, workspaceId);

  const newest = async (where: { record: string } | { id: { in: number[] } }) => {
    const query = { where: { workspaceId, ...where }, select: { state: true }, take: NEIGHBOURS_READ };
    return (await store.read.proposal.findMany({ ...query, orderBy: { id: "desc" } })).map(parseState);
  };
  const sameRecord = recordId === null ? [] : await newest({ record: recordKey(recordId) });
  const sameRows = await newest({ id: { in: touching.map(({ proposalId }) => proposalId) } });
  const neighbours = [
    ...sameRecord.filter(
      (other) => other.tenant === proposal.tenant && other.revision.record?.toLowerCase() === record?.toLowerCase(),
    ),
    ...sameRows.filter(({ id, revision }) =>
      touching.some((touch) => touch.proposalId === id && touch.revision === revision.number),
    ),
  ];

  const matters = ({ status, updatedAt }: Proposal) =>
    status === "rejected"
      ? store.clock.now() - updatedAt <= RECENTLY
      : ["pending", "needs_revision", "approved", "executing", "unknown"].includes(status);
  return [...new Map(neighbours.map((other) => [other.id, other])).values()]
    .filter((other) => other.id !== proposal.id && matters(other))
    .slice(0, NEIGHBOURS_SHOWN)
    .map(({ id, status, revision }) => ({ id, status, title: revision.title }));
}

async function revisionsTouching(store: Store, workspaceId: number, keys: string[]) {
  const found = new Map<string, { proposalId: number; revision: number }>();
  for (let start = 0; start < keys.length && found.size < NEIGHBOURS_READ; start += KEYS_PER_QUERY) {
    const rows = await store.read.touch.groupBy({
      by: ["proposalId", "revision"],
      where: { workspaceId, key: { in: keys.slice(start, start + KEYS_PER_QUERY) } },
      orderBy: { proposalId: "desc" },
      take: NEIGHBOURS_READ,
    });
    for (const row of rows) found.set(`${row.proposalId} ${row.revision}`, row);
  }
  return [...found.values()];
}
