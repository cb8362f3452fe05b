import { setTimeout as sleep } from "node:timers/promises";
import { FORMAT } from "../core/format";
import { Refusal } from "../core/refusal";
import { SECOND } from "../core/time";
import { FORMAT_SQL } from "./database";
import { writtenByNewer } from "./formats/upgrade";
import { log } from "./log";
import type { Store } from "./store";

/** Asks the database for its time, which keeps an idle node's clock right too. Refuses a newer format. */
export async function checkDatabase(store: Store): Promise<void> {
  const [row] = await store.query<{ now: number | null; format: number }>(
    store.read,
    `SELECT ${store.millisecondsSql(store.clockSql)} AS "now", ${FORMAT_SQL} AS "format" FROM "Installation"`,
    [],
  );
  if (row && row.format > FORMAT) throw writtenByNewer(row.format);
  if (row?.now) store.clock.set(row.now);
}

/** Keeps `isAway` up to date, and logs each change once. It ends early, with the reason, if this node must stop. */
export async function watchDatabase(store: Store, signal: AbortSignal): Promise<Refusal | undefined> {
  while (!signal.aborted) {
    const error = await checkDatabase(store).catch((failure) => failure);
    if (error instanceof Refusal) return error;
    if (error && !store.isAway) log.error({ err: error }, "The database is away");
    if (!error && store.isAway) log.warn("The database is back");
    store.isAway = Boolean(error);
    await sleep(SECOND, undefined, { signal }).catch(() => {});
  }
  return undefined;
}
