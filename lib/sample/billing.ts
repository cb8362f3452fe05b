import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Operator, Person } from "../core/actor";
import { applySettings } from "../settings/versions";
import { prepareDataFolder } from "../store/secret";
import type { Store } from "../store/store";
import { prepareTarget } from "../targets/prepare";
import { setSecret } from "../workspace/secrets";

const DATABASE = `
  DROP TABLE IF EXISTS credits;
  DROP TABLE IF EXISTS invoices;
  DROP TABLE IF EXISTS accounts;
  CREATE TABLE accounts (id TEXT PRIMARY KEY, plan TEXT, active BOOLEAN, earlier_waivers INTEGER, balance_cents INTEGER, last_credit_id INTEGER);
  CREATE TABLE credits (id INTEGER PRIMARY KEY, account TEXT, cents INTEGER, note TEXT);
  CREATE TABLE invoices (id INTEGER PRIMARY KEY, account TEXT, total_cents INTEGER, late_fee_cents INTEGER, status TEXT, decision_note TEXT);
  INSERT INTO accounts VALUES ('northwind', 'Enterprise', 1, 0, 2500, NULL);
  INSERT INTO invoices VALUES
    (3001, 'northwind', 110000, 5500, 'overdue', NULL),
    (3002, 'northwind', 84000, 4200, 'overdue', NULL),
    (3003, 'northwind', 36000, 1800, 'open', ''),
    (3004, 'northwind', 198000, 9900, 'disputed', NULL);
`;

const SETTINGS = `targets:
  billing: { kind: sql, secret: SAMPLE_BILLING_URL }

capabilities:
  billing.waive_late_fees:
    target: billing
    summary: Waive late fees on invoices {invoice_ids}
    agents: [billing-agent]
    args: { invoice_ids: "integer[]", note: string }
    table: invoices
    operation: update
    where: { id: { arg: invoice_ids } }
    tenant_column: account
    set:
      late_fee_cents: { value: 0 }
      status: { value: open }
      decision_note: { arg: note }
    show: [total_cents]
    max_rows: 20
    context:
      account: SELECT plan, active, earlier_waivers FROM accounts WHERE id = :tenant

  billing.credit_account:
    target: billing
    summary: Credit {cents} cents to the account
    args: { cents: integer, note: string }
    steps:
      - name: credit
        table: credits
        operation: insert
        tenant_column: account
        set: { cents: { arg: cents }, note: { arg: note } }
      - table: accounts
        operation: update
        where: { id: { binding: tenant } }
        set:
          balance_cents: { add: { arg: cents }, min: 0, max: 100000 }
          last_credit_id: { from: credit.id }

sources:
  ledger:
    kind: sql
    target: billing
    conditions:
      account_still_active: SELECT active FROM accounts WHERE id = :tenant

rules:
  - name: waivers
    target: billing
    outcome: require_approval
    reason: A person confirms each waiver and credit.
    rechecks: [{ condition: account_still_active, source: ledger }]
`;

/** Gives the sample workspace a real database of its own, so that approving a proposal there changes real rows. */
export async function connectBilling(store: Store, admin: Person): Promise<void> {
  prepareDataFolder(store.config.dataFolder);
  const file = join(store.config.dataFolder, "sample-billing.db");
  new Sqlite(file).exec(DATABASE).close();

  // Whoever holds the set-up link runs the server.
  const operator: Operator = { type: "operator", door: "browser", workspaceId: admin.workspaceId };
  await setSecret(store, operator, { name: "SAMPLE_BILLING_URL", value: `file:${file}` });
  await applySettings(store, admin, { text: SETTINGS });
  await prepareTarget(store, operator, "billing");
}
