import { Refusal } from "../core/refusal";
import type { Config } from "../store/config";
import { formatOf } from "../store/migrations";
import { allRows } from "../store/raw/dump";
import { withRaw } from "../store/raw/open";
import { replaceContents } from "./replace";

/** Copies a SQLite installation, which must be closed, into an empty PostgreSQL database. */
export function copyToPostgresql(config: Config, url: string): Promise<void> {
  return withRaw(config, (source) =>
    withRaw({ ...config, databaseUrl: url }, async (target) => {
      await source.requireUnused();
      await target.requireUnused();
      if ((await formatOf(target)) > 0 && (await target.select(`SELECT 1 FROM "Workspace" LIMIT 1`)).length > 0) {
        throw new Refusal("conflict", "That database already holds an installation. Give an empty one.");
      }
      await source.reading(async () => replaceContents(target, await formatOf(source), allRows(source)));
    }),
  );
}
