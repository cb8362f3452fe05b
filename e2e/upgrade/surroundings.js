import { WORKFLOW_PORT } from "../../lib/testing/format-1-settings.js";
import { install, skewedBy } from "../support/installation.js";

// Stored plans name it by its path, so it must be in the same place when they are opened again.
export const BILLING_FILE = "/tmp/countersign-upgrade-test-billing.db";

/** An empty installation whose clocks, its database's included, now read `time`. */
export async function installAt(time, { bin, env } = {}) {
  const skew = time - Date.now();
  const installation = await install({
    bin,
    env: {
      COUNTERSIGN_SECRET: "the secret of the upgrade test",
      COUNTERSIGN_ALLOWED_HOSTS: `127.0.0.1:${WORKFLOW_PORT}`,
      ...skewedBy(skew),
      ...env,
    },
  });
  if (installation.env.COUNTERSIGN_DATABASE_URL) {
    await installation.sql(`
      CREATE SCHEMA skewed;
      CREATE FUNCTION skewed.clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() + '${skew} ms';
      ALTER DATABASE ${installation.name} SET search_path = public, skewed, pg_catalog`);
  }
  return { ...installation, now: () => Date.now() + skew };
}
