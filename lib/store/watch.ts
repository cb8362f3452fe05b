import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../core/time";
import { log } from "./log";
import type { Store } from "./store";

/** Asks the database for its time, which keeps an idle node's clock right too. */
export async function checkDatabase(store: Store): Promise<void> {
  const [row] = await store.query<{ now: number | null }>(
    store.read,
    `SELECT ${store.millisecondsSql(store.clockSql)} AS "now" FROM "Installation"`,
    [],
  );
  if (row?.now) store.clock.set(row.now);
}

/** Keeps `isAway` up to date, and logs each change once. */
export async function watchDatabase(store: Store, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const error = await checkDatabase(store).catch((failure) => failure);
    if (error && !store.isAway) log.error({ err: error }, "The database is away");
    if (!error && store.isAway) log.warn("The database is back");
    store.isAway = Boolean(error);
    await sleep(SECOND, undefined, { signal }).catch(() => {});
  }
}
