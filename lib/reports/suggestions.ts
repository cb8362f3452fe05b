import { z } from "zod";
import type { Person } from "../core/actor";
import { parseInput, word } from "../core/fields";
import type { JsonObject } from "../core/json/value";
import type { Proposal } from "../core/lifecycle/proposal";
import { LIMITS } from "../core/limits";
import { Refusal } from "../core/refusal";
import { PLAN_TARGET } from "../core/targets/staging";
import { shorten } from "../core/text";
import { DAY } from "../core/time";
import type { Counts } from "../core/view/insights";
import { findProposals } from "../inbox/list";
import { withRule } from "../settings/add-rule";
import { boundsOn } from "../settings/bounds";
import { showSettings } from "../settings/versions";
import { ALL_TIME } from "../stats/count-events";
import { loadRevision, sentEnvelopeOf } from "../store/revisions";
import type { Store } from "../store/store";
import { currentSnapshot } from "../workspace/snapshot";

const ENOUGH_APPROVALS = 20;
const SUGGESTIONS_SHOWN = 5;
const PAGES_SEARCHED = 5;

const onlyFor = (agent: string) => `agent == ${JSON.stringify(agent)}`;

/** Kinds of proposal that people have approved many times, and never rejected, edited or sent back. */
export async function suggestionsFor(store: Store, workspaceId: number, onlyAgent?: string) {
  const { policy, roster } = await currentSnapshot(store, workspaceId);
  const rows = await store.read.dailyStat.findMany({
    where: { workspaceId, dimension: "kind", day: ALL_TIME, counts: { contains: '"routine"' } },
  });
  const suggestions = rows.flatMap(({ name, counts }) => {
    const [agent = "", target = "", operation = ""]: string[] = JSON.parse(name);
    const { routine: approvals = 0, rejected, edited, sent_back: sentBack }: Counts = JSON.parse(counts);
    const isSafe = approvals >= ENOUGH_APPROVALS && !rejected && !edited && !sentBack && target !== PLAN_TARGET;
    // In a rule these characters would select more than this one kind.
    const isNameable = !/[*?,]/.test(target + operation);
    const isTaken = policy
      .rulesFor({ name: target, operation })
      .some(({ outcome, when }) => outcome === "allow" && when?.includes(onlyFor(agent)));
    return isSafe && isNameable && !isTaken && roster.agents.has(agent) && (onlyAgent ?? agent) === agent
      ? { agent, target, operation, approvals }
      : [];
  });
  return suggestions.sort((a, b) => b.approvals - a.approvals).slice(0, SUGGESTIONS_SHOWN);
}

const kindInput = z.object({ agent: word, target: word, operation: word });

/** The settings with one more rule, bounded by the latest approvals of that kind and by their busiest day. Nothing is saved. */
export async function draftSuggestion(store: Store, admin: Person, input: unknown): Promise<string> {
  const { text } = await showSettings(store, admin);
  const { agent, target, operation } = parseInput(kindInput, input);
  const approved: Proposal[] = [];
  for (
    let pages = 0, cursor: string | null = "";
    pages < PAGES_SEARCHED && cursor !== null && approved.length < 100;
    pages++
  ) {
    const found = await findProposals(store, admin, { agent, target, limit: LIMITS.pageSize, cursor });
    approved.push(
      ...found.proposals.filter(
        ({ revision, decision }) =>
          revision.operation === operation && decision?.verdict === "approve" && decision.by.type === "user",
      ),
    );
    cursor = found.next_cursor;
  }
  if (approved.length === 0) throw new Refusal("not_found", "Nobody has approved a proposal of that kind lately.");

  const actions: JsonObject[] = [];
  const perDay = new Map<number, number>();
  for (const { id: proposalId, createdAt, revision } of approved) {
    const content = await loadRevision(store, {
      workspaceId: admin.workspaceId,
      proposalId,
      number: revision.number,
    });
    actions.push(sentEnvelopeOf(content).envelope.action);
    perDay.set(Math.floor(createdAt / DAY), (perDay.get(Math.floor(createdAt / DAY)) ?? 0) + 1);
  }
  return withRule(text, {
    name: shorten(`routine-${agent}-${target}-${operation}`, LIMITS.nameLength),
    target,
    operation,
    when: [onlyFor(agent), ...boundsOn(actions)].join(" && "),
    outcome: "allow",
    reason: "People approved this many times, and never rejected or edited it.",
    limit: { count: Math.max(...perDay.values()), per: "1d" },
  });
}
