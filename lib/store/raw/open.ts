import type { Config } from "../config";
import type { RawDatabase } from "./raw-database";

export async function withRaw<Result>(
  { databaseUrl, dataFolder }: Pick<Config, "databaseUrl" | "dataFolder">,
  work: (database: RawDatabase) => Promise<Result>,
): Promise<Result> {
  const database = databaseUrl
    ? await (await import("./postgresql")).rawPostgresql(databaseUrl)
    : (await import("./sqlite")).rawSqlite(dataFolder);
  try {
    return await work(database);
  } catch (error) {
    throw database.explain(error);
  } finally {
    await database.close();
  }
}
