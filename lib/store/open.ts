import { randomUUID } from "node:crypto";
import { Clock } from "./clock";
import type { Config } from "./config";
import type { Database } from "./database";
import { Feed } from "./feed";
import { migrate } from "./migrate";
import { searchIndexOf } from "./search/search";
import { findOrCreateSecret, secretCheckOf, wrongSecret } from "./secret";
import type { Store } from "./store";

/** Opens the database that the configuration names, creating and migrating it as needed. */
export async function openStore(config: Config, clock = new Clock()): Promise<Store> {
  const secret = findOrCreateSecret(config);
  await migrate(config);
  const database = config.databaseUrl
    ? await (await import("./postgresql")).openPostgresql(config.databaseUrl)
    : await (await import("./sqlite")).openSqlite(config.dataFolder);

  const secretCheck = secretCheckOf(secret);
  const installation = await findOrCreateInstallation(database, secretCheck);
  if (installation.secretCheck !== secretCheck) {
    await database.close();
    throw wrongSecret();
  }

  const feed = new Feed(database);
  const onClose: Store["onClose"] = [];
  return {
    ...database,
    config,
    secret,
    nonce: installation.nonce,
    url: config.url ?? installation.url ?? `http://127.0.0.1:${config.port}`,
    clock,
    isAway: false,
    feed,
    search: searchIndexOf(database),
    singletons: new Map(),
    onClose,
    async close() {
      feed.close();
      for (const close of onClose) await close();
      await database.close();
    },
  };
}

async function findOrCreateInstallation(database: Database, secretCheck: string) {
  const where = { id: 1 };
  return (
    (await database.read.installation.findUnique({ where })) ??
    (await database.transaction((db) =>
      db.installation.upsert({ where, create: { ...where, nonce: randomUUID(), secretCheck }, update: where }),
    ))
  );
}

/** Remembers where the server listens, so that commands print links that work. */
export async function announceUrl(store: Store, url: string): Promise<void> {
  store.url = url;
  await store.transaction((db) => db.installation.update({ where: { id: 1 }, data: { url } }));
}
