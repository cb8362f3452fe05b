import { install, skewedBy } from "../support/installation.js";

// Stored settings and plans name these by address, so they must be in the same place when those are opened again.
export const BILLING_FILE = "/tmp/countersign-upgrade-test-billing.db";
export const WORKFLOW_PORT = 18_471;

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

export const SETTINGS = `# Loosely written, as people do.
default: Require_Approval
groups:
  Finance: editor@example.com, Editor2@example.com
targets:
  Billing: { kind: SQL, secret: BILLING_URL }
  workflow: { kind: http, url: "http://127.0.0.1:${WORKFLOW_PORT}", secret: SIGNING, idempotent: true, timeout: 20 seconds }
capabilities:
  billing.waive:
    target: billing
    args: { ids: "integer[]", note: String }
    table: invoices
    operation: update
    where: { id: { arg: ids } }
    set: { fee: { value: 0 }, note: { arg: note } }
    agents: [Bot]
    context:
      open: SELECT count(*) AS invoices FROM invoices WHERE fee > 0
sources:
  ledger:
    kind: sql
    target: billing
    conditions: { still_there: "SELECT count(*) = 1 FROM invoices WHERE id = :record_id" }
folders:
  Notes/: propose
rules:
  - { name: wires, target: Bank, outcome: escalate, approvers: finance, approvals: 2, expires_in: 2 weeks }
  - name: small refunds
    target: stripe
    operation: refund, credit
    when: action.amount <= 25.00
    outcome: allow
    limit: { sum: action.amount, max: 50.00, per: 1d }
  - { name: waivers, target: billing, outcome: require_approval, rechecks: [{ condition: still_there, source: ledger }] }
`;
