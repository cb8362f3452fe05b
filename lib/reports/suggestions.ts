import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Person } from "../core/actor";
import { BATCH_BYTES } from "../core/batches";
import type { Envelope } from "../core/envelope/envelope";
import { parseInput, text, word } from "../core/fields";
import { factsOf } from "../core/lifecycle/begin-revision";
import type { Proposal } from "../core/lifecycle/proposal";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { simulate } from "../core/policy/simulation";
import { Refusal } from "../core/refusal";
import { PLAN_TARGET } from "../core/targets/staging";
import { shorten } from "../core/text";
import { DAY, MINUTE } from "../core/time";
import type { Counts } from "../core/view/insights";
import { findProposals } from "../inbox/list";
import { withRule } from "../settings/add-rule";
import { boundsOn } from "../settings/bounds";
import { ALL_TIME, isRoutine } from "../stats/count-events";
import { currentRevisionKey, envelopeForRules, withRevisions } from "../store/revisions";
import { bytesOf } from "../store/sizes";
import type { Store } from "../store/store";
import { perStore } from "../store/store";
import { administer } from "../workspace/administer";
import { currentSnapshot } from "../workspace/snapshot";

const ENOUGH_APPROVALS = 20;
const MOST_SAMPLES = 100;
const SUGGESTIONS_SHOWN = 5;
const KINDS_TRIED = 20;
const PAGES_SEARCHED = 5;

const kindInput = z.object({ agent: word, target: word, operation: word });
type Kind = z.output<typeof kindInput>;

const nameOfKind = ({ agent, target, operation }: Kind) => JSON.stringify([agent, target, operation]);

/** Only an approval that still stands, and that a new allow rule would have spared someone. */
function isSample(proposal: Proposal, operation: string): boolean {
  const { status, revision, decision } = proposal;
  const stands = ["approved", "executing", "executed"].includes(status) && decision?.by.type === "user";
  return stands && revision.operation === operation && isRoutine(proposal);
}

/** The latest such approvals that no rule would match today. */
async function samplesOf(store: Store, person: Person, { agent, target, operation }: Kind) {
  const snapshot = await currentSnapshot(store, person.workspaceId);
  const classifyToday = simulate(snapshot.policy);
  const samples: { envelope: Envelope; proposal: Proposal }[] = [];
  let [cursor, bytes]: [string | null, number] = ["", 0];
  for (let pages = 0; pages < PAGES_SEARCHED && cursor !== null && samples.length < MOST_SAMPLES; pages++) {
    const found = await findProposals(store, person, { agent, target, limit: LIMITS.pageSize, cursor });
    const approved = found.proposals.filter((proposal) => isSample(proposal, operation)).slice(0, MOST_SAMPLES);
    for await (const [proposal, content] of withRevisions(store, approved, (one) =>
      currentRevisionKey(snapshot.id, one),
    )) {
      bytes += bytesOf(content);
      if (bytes > BATCH_BYTES) return samples;
      const envelope = envelopeForRules(content);
      const { rules, outcome } = classifyToday(
        factsOf(envelope, proposal, proposal.revision, snapshot),
        proposal.createdAt,
        null,
      );
      if (rules.length === 0 && outcome === "require_approval") samples.push({ envelope, proposal });
    }
    cursor = found.next_cursor;
  }
  return samples;
}

/** A rule that allows no more than people did, on their busiest day. It refuses where there can be none. */
async function ruleFor(store: Store, person: Person, kind: Kind) {
  const samples = await samplesOf(store, person, kind);
  if (samples.length < ENOUGH_APPROVALS) {
    throw new Refusal(
      "not_found",
      `Fewer than ${ENOUGH_APPROVALS} recent approvals of that kind stand that no rule covers.`,
    );
  }
  const perDay = new Map<number, number>();
  for (const day of samples.map(({ proposal }) => Math.floor(proposal.createdAt / DAY)))
    perDay.set(day, (perDay.get(day) ?? 0) + 1);
  const mostChanges = Math.max(...samples.map(({ envelope }) => envelope.changes?.length ?? 0));
  const conditions = [
    `agent == ${JSON.stringify(kind.agent)}`,
    ...boundsOn(samples.map(({ envelope }) => envelope.action)),
    // The same arguments may come to match many more rows.
    ...(samples.some(({ proposal }) => proposal.revision.isRead) ? [`size(changes) <= ${mostChanges}`] : []),
  ];
  return {
    name: shorten(`routine-${kind.agent}-${kind.target}-${kind.operation}`, LIMITS.nameLength),
    target: kind.target,
    operation: kind.operation,
    when: conditions.join(" && "),
    outcome: "allow",
    reason: "People approved this many times, and never rejected or edited it.",
    limit: { count: Math.max(...perDay.values()), per: "1d" },
  };
}

/** Drafting reads a hundred revisions, and Insights asks on every visit. */
const draftableOf = perStore("draftable-suggestions", () => new LRUCache<string, boolean>({ max: 1_000, ttl: MINUTE }));

/** Kinds of proposal that people have approved many times and never objected to, and that a rule can bound. */
export async function suggestionsFor(store: Store, person: Person, onlyAgent?: string) {
  const { workspaceId } = person;
  const { roster, version } = await currentSnapshot(store, workspaceId);
  const rows = await store.read.dailyStat.findMany({
    where: { workspaceId, dimension: "kind", day: ALL_TIME, counts: { contains: '"routine"' } },
  });
  const dismissed = new Set(
    (await store.read.dismissedSuggestion.findMany({ where: { workspaceId } })).map(({ name }) => name),
  );
  const candidates = rows.flatMap(({ name, counts }) => {
    const [agent = "", target = "", operation = ""]: string[] = JSON.parse(name);
    const { routine: approvals = 0, rejected, edited, sent_back: sentBack, revoked }: Counts = JSON.parse(counts);
    const isSafe =
      approvals >= ENOUGH_APPROVALS && !(rejected || edited || sentBack || revoked) && target !== PLAN_TARGET;
    // In a rule these characters would select more than this one kind.
    const isNameable = !/[*?,]/.test(target + operation);
    const isWanted = !dismissed.has(name) && roster.agents.has(agent) && (onlyAgent ?? agent) === agent;
    return isSafe && isNameable && isWanted ? { agent, target, operation, approvals } : [];
  });

  const suggestions: typeof candidates = [];
  for (const candidate of candidates.sort((a, b) => b.approvals - a.approvals).slice(0, KINDS_TRIED)) {
    const key = JSON.stringify([workspaceId, version, candidate]);
    const isDraftable =
      draftableOf(store).get(key) ??
      (await ruleFor(store, person, candidate).then(Boolean, (error) =>
        error instanceof Refusal ? false : Promise.reject(error),
      ));
    draftableOf(store).set(key, isDraftable, { noUpdateTTL: true });
    if (isDraftable && suggestions.push(candidate) === SUGGESTIONS_SHOWN) break;
  }
  return suggestions;
}

/** A draft of the settings with the suggested rule added. Nothing is saved. */
export async function draftSuggestion(store: Store, admin: Person, input: unknown): Promise<string> {
  requirePermission(admin, "administer");
  const { text: draft, ...kind } = parseInput(kindInput.extend({ text }), input);
  return withRule(draft, await ruleFor(store, admin, kind));
}

export function dismissSuggestion(store: Store, admin: Person, input: unknown): Promise<void> {
  return administer(store, admin, "administer", async ({ db, id: workspaceId }) => {
    const row = { workspaceId, name: nameOfKind(parseInput(kindInput, input)) };
    await db.dismissedSuggestion.upsert({ where: { workspaceId_name: row }, create: row, update: row });
  });
}
