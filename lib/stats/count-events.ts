import type { DecisionData } from "../core/event-data";
import type { Proposal } from "../core/lifecycle/proposal";
import { whyCautious } from "../core/policy/caution";
import { DAY } from "../core/time";
import type { Counts } from "../core/view/insights";
import { addCounts, durationKeyOf } from "../core/view/insights";
import { bufferedWrites } from "../store/buffered-writes";
import type { Row } from "../store/database";
import type { Follower, LoggedEvent } from "../store/follow";
import { eventsBetween, followOnce } from "../store/follow";
import { rowInserter } from "../store/insert-rows";
import { readProposals } from "../store/proposals";
import type { Store } from "../store/store";
import type { LockedWorkspace } from "../store/write";

const EVENTS_AT_ONCE = 500;

/** Goals are an agent's free text, and may differ in every proposal. */
const GOALS_A_DAY = 200;
const OTHER_GOALS = "Other goals";

/** Totals for a kind of proposal are kept for all time, under this day. */
export const ALL_TIME = 0;

/** What suggestions and the Why? panel group by. */
export function kindOf({ agent, target, revision }: Proposal, operation = revision.operation): string {
  return JSON.stringify([agent.name, target, operation]);
}

interface Increment {
  at: number;
  proposal: Proposal;
  counts: Counts;
  /** The operation and the rules as they then were, where the event says. The proposal may have been revised since. */
  operation?: string;
  rules?: string[];
}

type Line = Omit<Row.DailyStat, "workspaceId" | "counts"> & { counts: Counts };

const saveLines = rowInserter<Line>(
  "DailyStat",
  {
    dimension: (line) => line.dimension,
    day: (line) => line.day,
    name: (line) => line.name,
    counts: (line) => JSON.stringify(line.counts),
  },
  `ON CONFLICT ("workspaceId", "dimension", "day", "name") DO UPDATE SET "counts" = excluded."counts"`,
);

async function goalsOn({ db, id: workspaceId }: LockedWorkspace, day: number): Promise<Set<string>> {
  const rows = await db.dailyStat.findMany({ where: { workspaceId, dimension: "goal", day }, select: { name: true } });
  return new Set(rows.map(({ name }) => name));
}

async function addIncrements(workspace: LockedWorkspace, increments: Increment[]): Promise<void> {
  const { store, db, id: workspaceId } = workspace;
  const lines = new Map<string, Line>();
  const goalsByDay = new Map<number, Set<string>>();
  for (const { at, proposal, counts, operation, rules = proposal.policy.rules.map(({ name }) => name) } of increments) {
    const today = Math.floor(at / DAY);
    const goal = proposal.revision.goal ?? "";
    const goals = goalsByDay.get(today) ?? (await goalsOn(workspace, today));
    goalsByDay.set(today, goals.size < GOALS_A_DAY ? goals.add(goal) : goals);
    const places: [string, number, string][] = [
      ["agent", today, proposal.agent.name],
      ["goal", today, goals.has(goal) ? goal : OTHER_GOALS],
      ...(rules.length > 0 ? rules : [""]).map((rule): [string, number, string] => ["rule", today, rule]),
      ["kind", ALL_TIME, kindOf(proposal, operation)],
    ];
    for (const [dimension, day, name] of places) {
      const key = `${dimension} ${day} ${name}`;
      lines.set(key, { dimension, day, name, counts: addCounts(lines.get(key)?.counts ?? {}, counts) });
    }
  }
  for (const { dimension, day, name, counts } of lines.values()) {
    const [row] = await store.query<{ counts: string }>(
      db,
      `SELECT "counts" FROM "DailyStat" WHERE "workspaceId" = ? AND "dimension" = ? AND "day" = ? AND "name" = ?`,
      [workspaceId, dimension, day, name],
    );
    if (row) addCounts(counts, JSON.parse(row.counts));
  }
  await saveLines(store, db, workspaceId, [...lines.values()]);
}

/** Whether a new allow rule would have spared a person this proposal. */
export function isRoutine({ policy, revision, personOnly }: Proposal): boolean {
  return (
    policy.rules.length === 0 && !personOnly && !whyCautious({ risk: policy.risk, reversible: revision.reversible })
  );
}

/** A possible duplicate counts as stopped only once it can no longer run. */
function stoppedDuplicate({ follows }: Proposal): Counts {
  return follows?.as === "possible_duplicate" ? { duplicates: 1 } : {};
}

function timed({ waited_ms: waited }: DecisionData): Counts {
  return waited === undefined ? {} : { [durationKeyOf(waited)]: 1 };
}

function countsFor({ type, data, actorType }: LoggedEvent, proposal: Proposal): Counts | undefined {
  switch (type) {
    case "proposal.created":
      return { proposed: 1 };
    case "proposal.approved":
      if (data.again) return undefined;
      if (actorType === "rule") return { auto_approved: 1 };
      return { approved: 1, ...timed(data), ...(actorType === "user" && isRoutine(proposal) && { routine: 1 }) };
    case "proposal.approval_revoked":
      return actorType === "user" ? { revoked: 1 } : undefined;
    case "proposal.rejected":
      return { rejected: 1, ...timed(data), ...stoppedDuplicate(proposal) };
    case "proposal.denied":
      return { denied: 1, ...stoppedDuplicate(proposal) };
    case "proposal.withdrawn":
      return stoppedDuplicate(proposal);
    case "proposal.changes_requested":
      return { sent_back: 1, ...timed(data) };
    case "proposal.revised":
      return actorType === "user" && (data.changed || data.left_out) ? { edited: 1 } : undefined;
    case "proposal.expired":
      return data.was === "pending" ? { expired_unreviewed: 1 } : undefined;
    case "proposal.resolved":
      return data.outcome === "succeeded" ? { executed: 1 } : { failed: 1 };
    case "proposal.executed":
    case "proposal.failed":
    case "proposal.stale":
      return { [type.slice("proposal.".length)]: 1 };
    default:
      return undefined;
  }
}

function groupsOf({ type, data }: LoggedEvent): Pick<Increment, "operation" | "rules"> {
  if (type === "proposal.created") return { operation: data.operation, rules: data.rules };
  if (type === "proposal.revised") return { operation: data.previous_operation ?? data.operation };
  return type === "proposal.changes_requested" ? { operation: data.operation } : {};
}

/** Adds the log up by day, so that Insights costs the same however many proposals there are. */
export const statsCounter: Follower = {
  cursor: "countedSeq",
  isLowPriority: true,
  async step(store, { workspaceId, after, head }) {
    const through = Math.min(head, after + EVENTS_AT_ONCE);
    const events = await eventsBetween(store, workspaceId, after, through);
    const proposals = await readProposals(
      store,
      workspaceId,
      events.flatMap(({ proposalId }) => proposalId ?? []),
    );
    const increments = events.flatMap((event) => {
      const proposal = proposals.get(event.proposalId ?? 0);
      const counts = proposal && countsFor(event, proposal);
      return counts ? { at: event.at, proposal, counts, ...groupsOf(event) } : [];
    });
    return { through, save: (workspace) => addIncrements(workspace, increments) };
  },
};

const duplicates = bufferedWrites("duplicates", addIncrements);

/** A repeated submission or execution changes nothing, so the log has no event to count it by. */
export function noteDuplicate(store: Store, workspaceId: number, proposal: Proposal): void {
  duplicates.add(store, workspaceId, { at: store.clock.now(), proposal, counts: { duplicates: 1 } });
}

/** Brings the statistics up to date before they are read, as far as one step can. */
export async function refreshStats(store: Store, workspaceId: number): Promise<void> {
  await duplicates.flush(store);
  await followOnce(store, statsCounter, workspaceId);
}
