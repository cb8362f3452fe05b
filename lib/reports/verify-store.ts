import type { Actor } from "../core/actor";
import { sha256 } from "../core/digest";
import { requirePermission } from "../core/permissions";
import { eventText } from "../store/chain";
import type { Store } from "../store/store";
import { altered, ChainCheck, tampered } from "./chain-check";
import { type Entry, hashesIn, makesRevision, withContents } from "./contents";
import { headOf, streamEvents } from "./events";
import type { Mark, Verified } from "./verify";

/** Part of a stored log. Each begins with the event that the one before ends in, so no link goes unchecked. */
export interface LogRange {
  workspaceId: number;
  slug: string;
  first: number;
  end: Mark;
}

/** How the work is shared out. */
export interface Helpers {
  countFor(events: number): number;
  verify(range: LogRange): Promise<void>;
}

/** Checks the stored chain, and that each stored revision and result is what its event's hash stands for. */
export async function verifyStore(store: Store, actor: Actor, helpers?: Helpers): Promise<Verified> {
  requirePermission(actor, "administer");
  const { workspaceId } = actor;
  const { slug, ...head } = await headOf(store, workspaceId);

  const ends = [...(await cutsIn(store, workspaceId, head.seq, helpers?.countFor(head.seq) ?? 0)), head];
  const outcomes = await Promise.allSettled(
    ends.map((end, index) => {
      const range = { workspaceId, slug, first: ends[index - 1]?.seq ?? 1, end };
      return helpers && index > 0 ? helpers.verify(range) : verifyRange(store, range);
    }),
  );
  // The earliest fault is the one to name, whichever was found first.
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;

  // Read in this order, so that events written meanwhile are not mistaken for forgeries.
  const newest = await store.read.event.findFirst({ where: { workspaceId }, orderBy: { seq: "desc" } });
  const { seq: end } = await headOf(store, workspaceId);
  if (newest && newest.seq > end) throw tampered(`Event ${end + 1} was added after the end of the log.`);

  async function* marks(): AsyncGenerator<Mark> {
    for await (const events of streamEvents(store, { workspaceId, where: {}, first: 1, last: head.seq })) yield* events;
  }
  return { workspace: slug, count: head.seq, head, marks };
}

/** Up to `count` stored events, evenly spread. One that is missing is left for its range to name. */
function cutsIn(store: Store, workspaceId: number, last: number, count: number): Promise<Mark[]> {
  const places = Array.from({ length: count }, (_none, index) => Math.floor((last * (index + 1)) / (count + 1)));
  return store.read.event.findMany({
    where: { workspaceId, seq: { in: places } },
    orderBy: { seq: "asc" },
    select: { seq: true, hash: true },
  });
}

export async function verifyRange(store: Store, { workspaceId, slug, first, end }: LogRange): Promise<void> {
  const chain = new ChainCheck(first);
  for await (const events of streamEvents(store, { workspaceId, where: {}, first, last: end.seq })) {
    const sound = events.filter((event) =>
      chain.add({ ...event, text: eventText(slug, { ...event, at: event.at.getTime() }) }),
    );
    const withHashes = sound.filter((event) => makesRevision(event) || hashesIn(event).content_hash);
    for await (const entries of withContents(store, withHashes, makesRevision, { outcomes: false })) {
      entries.forEach(checkContent);
    }
  }
  chain.finish(end);
}

function checkContent({ event, extras, hashes: { hash, content_hash } = {} }: Entry): void {
  if (makesRevision(event) && sha256(extras.content ?? "") !== hash) {
    throw altered(event.seq, `the stored revision of proposal ${event.proposalId} no longer matches its hash`);
  }
  if (content_hash && sha256(extras.attachment ?? "") !== content_hash) {
    throw altered(event.seq, "its stored content no longer matches its hash");
  }
}
