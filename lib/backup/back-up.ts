import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../core/refusal";
import type { Config } from "../store/config";
import { formatOf } from "../store/migrations";
import { dump } from "../store/raw/dump";
import { withRaw } from "../store/raw/open";
import { findSecret, secretCheckOf, wrongSecret } from "../store/secret";

/**
 * Writes every workspace to one file, and answers with their slugs. It is safe while the server runs. It does not
 * upgrade the database, so a backup made just before an upgrade can be restored by the older release.
 */
export async function backUp(config: Config, file: string): Promise<string[]> {
  // Typing "backup" for "restore" must not destroy the one good copy.
  if (existsSync(file))
    throw new Refusal("conflict", `${file} exists already. Choose another name, or remove it first.`);
  if (!existsSync(dirname(file))) throw new Refusal("not_found", `There is no folder ${dirname(file)}.`);

  return withRaw(config, (database) =>
    database.reading(async () => {
      const rows =
        (await formatOf(database)) === 0
          ? []
          : await database.select<{ slug: string; secretCheck: string }>(
              `SELECT "slug", "secretCheck" FROM "Workspace", "Installation" ORDER BY "Workspace"."id"`,
            );
      // A scheduled job that lacks the server's variables would otherwise save nothing, and succeed, for ever.
      if (!rows[0]) {
        throw new Refusal(
          "not_found",
          "There is nothing here to back up. Set COUNTERSIGN_DATA or COUNTERSIGN_DATABASE_URL as for the server.",
        );
      }
      if (secretCheckOf(findSecret(config) ?? "") !== rows[0].secretCheck) throw wrongSecret();
      await dump(config, database, file);
      return rows.map(({ slug }) => slug);
    }),
  );
}
