/** Where the settings below have their HTTP target. */
export const WORKFLOW_PORT = 18_471;

/** What release 0.1 was given when its data was recorded. */
export const FORMAT_1_SETTINGS = `# Loosely written, as people do.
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
