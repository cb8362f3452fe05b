import { withPostgres } from "../../bin/tasks/databases.js";
import { install } from "../support/installation.js";

/** Runs `use` with an installation on a PostgreSQL of its own, which `database.stop` and `database.start` control. */
export function onOwnPostgres(use) {
  return withPostgres({ durable: true }, async (url, database) => {
    const installation = await install({ env: { COUNTERSIGN_DATABASE_URL: url } });
    await use(installation, { ...database, url }).finally(installation.remove);
  });
}

export async function onSqlite(use) {
  const installation = await install();
  await use(installation).finally(installation.remove);
}
