import { HOUR, iso } from "../core/time";

export interface Sample {
  agent: string;
  envelope: object;
  /** How far it has got. Absent, it waits. */
  story?: "executed" | "rejected" | "unknown";
}

export const TEAM_NOTES = {
  path: "memory/team.md",
  text: `# Team preferences

## Releases
- Ship on Tuesdays and Thursdays, before 15:00.
- Announce each release in the team channel.

## Reviews
- One approval is enough for documentation.
`,
};

/** Made-up proposals, oldest first, that between them show each kind of card. */
export function samples(now: number): Sample[] {
  const expiring = (hours: number) => ({ expires_at: iso(now + hours * HOUR) });
  return [
    {
      agent: "billing-agent",
      story: "executed",
      envelope: {
        summary: "Refund a cancelled add-on",
        target_system: { name: "stripe", operation: "refund" },
        action: { charge: "ch_2871", amount_cents: 3200 },
        affected_record: { type: "charge", id: "ch_2871" },
      },
    },
    {
      agent: "sales-agent",
      story: "rejected",
      envelope: {
        summary: "Delete 40 inactive leads",
        target_system: { name: "crm", operation: "delete_leads" },
        action: { inactive_for_days: 30 },
        rollback: { reversible: false },
      },
    },
    {
      agent: "support-agent",
      story: "unknown",
      envelope: {
        summary: "Reship a lost parcel",
        target_system: { name: "warehouse", operation: "create_shipment" },
        action: { order: "70455", service: "express" },
        affected_record: { type: "order", id: "70455" },
      },
    },
    {
      agent: "sales-agent",
      envelope: {
        summary: "Move a lead to “Qualified”",
        reason: "They asked for a quote for 120 seats.",
        target_system: { name: "crm", operation: "update_lead" },
        action: { lead: 5521, stage: "qualified", seats: 120 },
        affected_record: { type: "lead", id: 5521 },
        changes: [
          {
            kind: "json",
            label: "Lead 5521",
            before: { stage: "new", seats: null },
            after: { stage: "qualified", seats: 120 },
          },
        ],
        risk_class: "low",
        rollback: { reversible: true },
      },
    },
    {
      agent: "notes-agent",
      envelope: {
        summary: "Update the team's preferences",
        reason: "Monday's meeting moved the release days.",
        target_system: { name: "files", operation: "write" },
        action: {
          path: TEAM_NOTES.path,
          base_version: 1,
          text: `${TEAM_NOTES.text.replace("Tuesdays and Thursdays", "Mondays and Wednesdays")}- Schema changes need two.\n`,
        },
        source_evidence: [{ type: "meeting_notes", id: "week 9", summary: "Releases move a day earlier." }],
        approval: expiring(21),
      },
    },
    {
      agent: "billing-agent",
      envelope: {
        summary: "Refund a duplicate charge",
        reason: "The card was charged twice, four seconds apart.",
        target_system: { name: "stripe", operation: "refund" },
        action: { charge: "ch_9034", amount_cents: 64000, notify_customer: true },
        affected_record: { type: "charge", id: "ch_9034" },
        source_evidence: [{ type: "charge", id: "ch_9033", summary: "Same card and amount, four seconds earlier." }],
        state_rechecks: [{ condition: "charge_not_disputed", source: "payments" }],
        risk_class: "sensitive",
        rollback: { reversible: false },
        approval: expiring(5),
      },
    },
    {
      agent: "support-agent",
      envelope: {
        summary: "Email a back-order notice",
        target_system: { name: "gmail", operation: "send_email" },
        action: {
          to: "customer@example.com",
          subject: "Your lamp ships next week",
          body: "Hello,\n\nThe lamp in your order is back in total on the 12th, and will ship that day.\nThe rest of your order is already on its way.\n\nThank you for waiting.",
        },
        affected_record: { type: "order", id: "70612", name: "Reading lamp" },
        source_evidence: [{ type: "stock_report", id: "LMP-20", summary: "Next delivery is due on the 12th." }],
        state_rechecks: [{ condition: "order_not_cancelled", source: "shop" }],
        rollback: { reversible: false, mitigation: "Send a correction." },
        approval: expiring(3),
      },
    },
    {
      agent: "billing-agent",
      envelope: {
        reason: "Their reports were down for a morning.",
        target_system: { name: "billing", operation: "billing.credit_account" },
        action: { cents: 1000, note: "goodwill" },
        source_evidence: [{ type: "ticket", id: 20768, summary: "The customer asks for a credit." }],
        approval: expiring(12),
      },
    },
    {
      agent: "billing-agent",
      envelope: {
        reason: "Our payment provider's outage made these payments late.",
        goal: "Keep paying customers",
        target_system: { name: "billing", operation: "billing.waive_late_fees" },
        action: { invoice_ids: [3001, 3002, 3003, 3004], note: "provider outage" },
        source_evidence: [
          { type: "ticket", id: 20771, summary: "The customer reports failed card payments." },
          {
            type: "incident",
            id: 112,
            summary: "Provider outage, 09:10 to 16:45.",
            url: "https://status.example.com/112",
          },
        ],
        approval: expiring(8),
      },
    },
  ];
}
