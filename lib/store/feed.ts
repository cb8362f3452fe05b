import { SECOND } from "../core/time";
import type { Database } from "./database";
import { log } from "./log";
import type { WakeSignal } from "./wake-signal";

const POLL_INTERVAL = SECOND;
const PAGE_SIZE = 1_000;

export interface Notice {
  seq: number;
  type: string;
  actorType: string;
  proposalId: number | null;
}

type Listener = (notices: Notice[]) => void;

interface Following {
  listeners: Set<Listener>;
  cursor: number;
  /** The read under way, or the last one. Reads run in turn, so notices arrive in order. */
  turn: Promise<void>;
  queued: boolean;
}

/**
 * Follows the audit logs that someone is listening to. It is woken by this process's commits, by other
 * nodes' notifications, and by a slow poll that also finds what commands have written.
 */
export class Feed {
  draining = false;
  /** Woken whenever this process adds to any log. */
  readonly wakeSignals = new Set<WakeSignal>();
  private readonly followed = new Map<number, Following>();
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {}

  /** Once this resolves, every later event reaches the listener, until it calls what is returned. */
  async subscribe(workspaceId: number, listener: Listener): Promise<() => void> {
    const following = this.followed.get(workspaceId) ?? this.follow(workspaceId);
    const unsubscribe = () => {
      following.listeners.delete(listener);
      if (following.listeners.size === 0 && this.followed.get(workspaceId) === following) {
        this.followed.delete(workspaceId);
      }
    };
    following.listeners.add(listener);
    await following.turn.catch((error) => {
      unsubscribe();
      throw error;
    });
    return unsubscribe;
  }

  announce(workspaceId: number): void {
    for (const wakeSignal of this.wakeSignals) wakeSignal.wake();
    this.wake(workspaceId);
  }

  /** For when something else in this process may have written. */
  announceAll(): void {
    for (const wakeSignal of this.wakeSignals) wakeSignal.wake();
    for (const id of this.followed.keys()) this.wake(id);
  }

  private wake(workspaceId: number): void {
    const following = this.followed.get(workspaceId);
    if (!following || following.queued) return;
    following.queued = true;
    following.turn = following.turn.then(() => this.read(workspaceId, following));
    // A failed start is reported to its subscribers; it must not also surface as unhandled.
    following.turn.catch(() => {});
  }

  /** Calls every listener with no notices, so that long polls and streams end before the server does. */
  drain(): void {
    this.draining = true;
    for (const { listeners } of this.followed.values()) {
      for (const listener of listeners) listener([]);
    }
  }

  close(): void {
    clearInterval(this.poll);
    this.followed.clear();
  }

  private follow(workspaceId: number): Following {
    if (!this.poll) {
      this.database.listen((id) => this.wake(id));
      this.poll = setInterval(() => {
        for (const id of this.followed.keys()) this.wake(id);
      }, POLL_INTERVAL).unref();
    }
    const head = this.database.read.workspace.findUniqueOrThrow({
      where: { id: workspaceId },
      select: { lastSeq: true },
    });
    const turn = head.then(({ lastSeq }) => {
      following.cursor = lastSeq;
    });
    const following: Following = { listeners: new Set(), cursor: 0, turn, queued: false };
    this.followed.set(workspaceId, following);
    return following;
  }

  private async read(workspaceId: number, following: Following): Promise<void> {
    following.queued = false;
    try {
      const notices = await this.database.read.event.findMany({
        where: { workspaceId, seq: { gt: following.cursor } },
        select: { seq: true, type: true, actorType: true, proposalId: true },
        orderBy: { seq: "asc" },
        take: PAGE_SIZE,
      });
      const last = notices.at(-1);
      if (!last) return;
      following.cursor = last.seq;
      for (const listener of following.listeners) listener(notices);
      if (notices.length === PAGE_SIZE) this.wake(workspaceId);
    } catch (error) {
      log.warn({ err: error }, "Could not read the audit log; trying again shortly");
    }
  }
}
