import type { Content, NewEvent } from "../core/event";
import { FORMAT } from "../core/format";
import { Refusal } from "../core/refusal";
import { type ChainedEvent, type ChainHead, link } from "./chain";
import type { Db, Row } from "./database";
import { FORMAT_SQL } from "./database";
import { writtenByNewer } from "./formats/upgrade";
import { rowInserter } from "./insert-rows";
import type { Store } from "./store";

const insertEvents = rowInserter<ChainedEvent>("Event", {
  seq: (event) => event.seq,
  at: (event, database) => database.time(event.at),
  type: (event) => event.type,
  actorType: (event) => event.actorType,
  actor: (event) => event.actor,
  door: (event) => event.door,
  proposalId: (event) => event.proposalId,
  tenant: (event) => event.tenant,
  data: (event) => event.data,
  format: (event) => event.format,
  prev: (event) => event.prev,
  hash: (event) => event.hash,
});

const insertContents = rowInserter<Content>(
  "Content",
  { hash: (content) => content.hash, text: (content) => content.text },
  "ON CONFLICT DO NOTHING",
);

type LockedRow = Pick<Row.Workspace, "slug" | "version" | "lastProposal" | "lastSeq" | "lastHash"> & {
  lastAt: number;
};

/** A workspace whose row this transaction holds. What is set or logged here commits with everything else. */
export class LockedWorkspace {
  readonly slug: string;
  version: number;
  lastProposal: number;
  head: ChainHead;
  hasLogged = false;
  private readonly events: ChainedEvent[] = [];
  private readonly contents: Content[] = [];

  constructor(
    readonly store: Store,
    readonly db: Db,
    readonly id: number,
    readonly now: number,
    row: LockedRow,
  ) {
    this.slug = row.slug;
    this.version = row.version;
    this.lastProposal = row.lastProposal;
    this.head = { seq: row.lastSeq, hash: row.lastHash, at: row.lastAt };
  }

  log(event: NewEvent): void {
    const linked = link(this.slug, this.head, event, this.now);
    this.events.push(linked);
    this.head = linked;
    this.hasLogged = true;
  }

  keep(content: Content): void {
    this.contents.push(content);
  }

  /** Nothing here changes without an event, so with none there is nothing to save. */
  async save(): Promise<void> {
    if (this.events.length === 0) return;
    const { store, db, id, head } = this;
    await insertContents(store, db, id, this.contents.splice(0));
    await insertEvents(store, db, id, this.events.splice(0));
    await store.query(
      db,
      `UPDATE "Workspace" SET "version" = ?, "lastProposal" = ?, "lastSeq" = ?, "lastHash" = ?, "lastAt" = ?
        WHERE "id" = ? RETURNING ${store.notifySql}`,
      [this.version, this.lastProposal, head.seq, head.hash, store.time(head.at), id],
    );
  }
}

export interface Transaction {
  db: Db;
  /** Lock several workspaces in order of id, so that two transactions cannot wait for each other. */
  lock(workspaceId: number): Promise<LockedWorkspace>;
}

/** Runs one transaction. Its first statement must write: SQLite cannot turn a stale read into a write. */
export async function write<Result>(
  store: Store,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const held = new Map<number, LockedWorkspace>();
  const result = await store.transaction(async (db) => {
    const outcome = await work({
      db,
      async lock(id) {
        const workspace = held.get(id) ?? (await lockRow(store, db, id));
        held.set(id, workspace);
        return workspace;
      },
    });
    for (const workspace of held.values()) await workspace.save();
    return outcome;
  });
  for (const { id, hasLogged } of held.values()) {
    if (hasLogged) store.feed.announce(id);
  }
  return result;
}

export function withWorkspace<Result>(store: Store, id: number, work: (workspace: LockedWorkspace) => Promise<Result>) {
  return write(store, async (transaction) => work(await transaction.lock(id)));
}

async function lockRow(store: Store, db: Db, id: number): Promise<LockedWorkspace> {
  const [row] = await store.query<LockedRow & { now: number | null; format: number }>(
    db,
    `UPDATE "Workspace" SET "version" = "version" WHERE "id" = ?
      RETURNING "slug", "version", "lastProposal", "lastSeq", "lastHash",
        ${store.millisecondsSql('"lastAt"')} AS "lastAt", ${store.millisecondsSql(store.clockSql)} AS "now",
       ${FORMAT_SQL} AS "format"`,
    [id],
  );
  if (!row) throw new Refusal("not_found", "No such workspace.");
  if (row.format > FORMAT) throw writtenByNewer(row.format);
  if (row.now !== null) store.clock.set(row.now);
  return new LockedWorkspace(store, db, id, store.clock.now(), row);
}
