import { randomUUID } from "node:crypto";

const SENTENCE = "The customer wrote in about a charge that they did not recognise, and the order history agrees. ";

/** About 2 KB, and distinct in key, action and record. Keys are random, which is the hard case for an index. */
export function envelope(number) {
  const charge = `ch_${randomUUID().slice(0, 13)}`;
  return JSON.stringify({
    summary: `Refund charge ${charge}`,
    reason: SENTENCE.repeat(2),
    actor: { type: "agent", id: "billing-agent", skill: "refunds" },
    goal: { id: "fair_billing", name: "Refund what was charged in error" },
    target_system: { name: "stripe", operation: "refund" },
    action: { charge, amount_cents: 100 + (number % 9_000), currency: "usd", note: SENTENCE.repeat(5) },
    affected_record: { type: "charge", id: charge, name: "Annual plan" },
    source_evidence: [1, 2, 3].map((item) => ({
      type: "ticket",
      id: `${number}-${item}`,
      summary: SENTENCE.repeat(2),
    })),
    risk_class: "review",
    state_rechecks: [{ condition: "charge_not_disputed", source: "payments" }],
    rollback: { reversible: true },
    idempotency_key: randomUUID(),
  });
}

export function submissions(count) {
  return Array.from({ length: count }, (_none, index) => ({ path: "/api/v1/proposals", body: envelope(index) }));
}

/** Every rule selects the benchmark's envelopes, so all of their conditions are evaluated for each. */
export function settingsWith(ruleCount) {
  const conditions = [
    (index) => `action.amount_cents > ${100_000 + index}`,
    (index) => `action.currency == "x${index}" && action.amount_cents >= 100`,
    (index) => `record.type in ["invoice-${index}", "order-${index}"]`,
    (index) => `action.charge.startsWith("py_${index}") || size(evidence) > ${index + 10}`,
  ];
  const rules = Array.from({ length: ruleCount }, (_none, index) => ({
    name: `rule-${index}`,
    target: "stripe",
    when: conditions[index % conditions.length](index),
    outcome: index % 2 ? "deny" : "require_approval",
  }));
  return JSON.stringify({ rules });
}
