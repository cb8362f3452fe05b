import { z } from "zod";
import type { Person } from "../core/actor";
import { integerBetween, oneOf, optional, parseInput, word } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { DAY, iso } from "../core/time";
import type { Counts, Dimension } from "../core/view/insights";
import { addCounts, DIMENSIONS, figuresOf } from "../core/view/insights";
import { listProposals } from "../inbox/list";
import { refreshStats } from "../stats/count-events";
import type { Store } from "../store/store";
import { catchUpDue } from "../writer/catch-up";
import { suggestionsFor } from "./suggestions";

const GROUPS_SHOWN = 50;

const insightsInput = z.object({
  days: optional(integerBetween(1, 366)),
  by: optional(oneOf(DIMENSIONS)),
  agent: optional(word),
});

/** What happened in the last so many days (UTC), in all or for one agent. Each event counts on its own day. */
export async function readInsights(store: Store, person: Person, input: unknown) {
  requirePermission(person, "read");
  const { days = 30, by = "agent", agent } = parseInput(insightsInput, input);
  const { workspaceId } = person;
  await catchUpDue(store, workspaceId);
  await refreshStats(store, workspaceId);

  const first = Math.floor(store.clock.now() / DAY) - days + 1;
  async function linesBy(dimension: Dimension) {
    const rows = await store.read.dailyStat.findMany({
      where: { workspaceId, dimension, day: { gte: first }, ...(agent && { name: agent }) },
    });
    return rows.map(({ day, name, counts }) => ({ day, name, counts: JSON.parse(counts) as Counts }));
  }
  function sums<Key>(lines: Awaited<ReturnType<typeof linesBy>>, keyOf: (line: (typeof lines)[number]) => Key) {
    const totals = new Map<Key, Counts>();
    for (const line of lines) totals.set(keyOf(line), addCounts(totals.get(keyOf(line)) ?? {}, line.counts));
    return totals;
  }

  // A proposal has exactly one agent, but may match several rules.
  const all = await linesBy("agent");
  const daily = sums(all, ({ day }) => day);
  const groups = agent ? [] : [...sums(by === "agent" ? all : await linesBy(by), ({ name }) => name)];
  return {
    days,
    by,
    total: figuresOf([...daily.values()].reduce(addCounts, {})),
    daily: Array.from({ length: days }, (_none, index) => ({
      day: iso((first + index) * DAY).slice(0, 10),
      ...figuresOf(daily.get(first + index) ?? {}),
    })),
    groups: groups
      .sort(([, a], [, b]) => (b.proposed ?? 0) - (a.proposed ?? 0))
      .slice(0, GROUPS_SHOWN)
      .map(([name, counts]) => ({ name, ...figuresOf(counts) })),
    moreGroups: Math.max(0, groups.length - GROUPS_SHOWN),
    agent: agent ? await activityOf(store, person, agent) : null,
    suggestions: await suggestionsFor(store, person, agent),
  };
}

async function activityOf(store: Store, person: Person, name: string) {
  const key = await store.read.agent.findFirst({
    where: { workspaceId: person.workspaceId, name },
  });
  if (!key) throw new Refusal("not_found", `This workspace has no agent named ${name}.`);
  const { items } = await listProposals(store, person, { agent: name, limit: 20 });
  return { name, isRevoked: key.digest === null, seenAt: key.lastUsedAt?.toISOString() ?? null, recent: items };
}

export type Insights = Awaited<ReturnType<typeof readInsights>>;
