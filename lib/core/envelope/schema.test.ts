import { expect, test } from "vitest";
import { refund, refusal } from "../../testing/world";
import { parseEnvelope } from "./revision";
import { titleOf } from "./title";

const read = (envelope) => parseEnvelope(JSON.stringify(envelope)).envelope;

const OPTIONAL = `schema_version proposal_id created_at actor goal summary reason confidence priority affected_record
  source_evidence risk_class policy_decision approval state_rechecks idempotency_key rollback log_destination changes
  plan callback_url metadata`.split(/\s+/);

test.each([null, "", "0001-01-01T00:00:00Z"])("%j in any optional field is absent", (blank) => {
  const bare = refund();
  expect(read({ ...bare, ...Object.fromEntries(OPTIONAL.map((field) => [field, blank])) })).toEqual(read(bare));
  const approval = { owner_role: blank, owner: blank, status: blank, expires_at: blank, notes: blank };
  expect(read(refund({ approval })).approval).toEqual({});
});

test.each([
  "2099-03-05T08:12:00Z",
  "2099-03-05T08:12:00+00:00",
  "2099-03-05T09:12:00.000000999+01:00",
  "2099-03-05 08:12:00+00",
  "2099-03-05t03:12-0500",
  " 2099-03-05T08:12:00z ",
])("%j is read as the same instant", (expires_at) => {
  expect(read(refund({ approval: { expires_at } })).approval.expires_at).toBe(Date.UTC(2099, 2, 5, 8, 12));
});

test("case and outer spaces do not matter in words, and shorthands are read", () => {
  const { envelope } = parseEnvelope(`{"target_system": {"name": " Stripe ", "operation": "REFUND"}, "action": {},
    "risk_class": "Sensitive ", "policy_decision": {"status": " DENY"}, "actor": "bot", "goal": "Be fair",
    "affected_record": {"id": 9007199254740993}, "idempotency_key": 7}`);
  expect(envelope).toMatchObject({
    target_system: { name: "stripe", operation: "refund" },
    risk_class: "sensitive",
    policy_decision: { status: "deny" },
    actor: { id: "bot" },
    goal: { name: "Be fair" },
    affected_record: { id: "9007199254740993" },
    idempotency_key: "7",
  });
});

test.each([
  [{ state_recheck: [] }, "state_recheck", 'Did you mean "state_rechecks"?'],
  [{ approval: { expire_at: "x" } }, "approval.expire_at", 'Did you mean "expires_at"?'],
  [{ approval: { expires_at: "2099-03-05T08:12:00" } }, "approval.expires_at", "with a zone"],
  [{ approval: { expires_at: "2099-02-30T08:12:00Z" } }, "approval.expires_at", "date and time"],
  [{ action: '{"a": 1}' }, "action", "without encoding it twice"],
  [{ action: [] }, "action", "Must be an object"],
  [{ target_system: undefined }, "target_system", "Required"],
  [{ target_system: { name: "a\0", operation: "b" } }, "target_system.name", "control characters"],
  [{ confidence: 101 }, "confidence", "0 to 100"],
  [{ changes: [{ kind: "row", table: "t", key: {} }] }, "changes.0", "Needs a before"],
  [{ changes: [{ kind: "cell" }] }, "changes.0.kind", "row, file or json"],
])("%j is refused, naming the field and the fix", async (fields, path, fix) => {
  const { code, issues } = await refusal(() => read(refund(fields)));
  expect({ code, issues }).toEqual({ code: "invalid", issues: [{ path, message: expect.stringContaining(fix) }] });
});

test.each(["action", "approval", "rollback"])("an exact number does not pass for the object %s", async (field) => {
  const text = JSON.stringify(refund({ [field]: "NUMBER" })).replace('"NUMBER"', "1.50");
  expect((await refusal(() => parseEnvelope(text))).issues[0].path).toBe(field);
});

test("each limit is met exactly, and refused one past it", async () => {
  const sized = {
    changes: [10_000, (count) => Array(count).fill({ kind: "json", after: 1 })],
    source_evidence: [1_000, (count) => Array(count).fill({ id: 1 })],
  };
  for (const [field, [limit, make]] of Object.entries(sized)) {
    expect(read(refund({ [field]: make(limit) }))[field]).toHaveLength(limit);
    expect((await refusal(() => read(refund({ [field]: make(limit + 1) })))).code).toBe("too_large");
  }
  const file = (bytes) => refund({ changes: [{ kind: "file", path: "a", after: "é".repeat(bytes / 2) }] });
  expect(read(file(2 * 1024 * 1024)).changes).toHaveLength(1);
  expect((await refusal(() => read(file(2 * 1024 * 1024 + 2)))).code).toBe("too_large");
});

test("an empty file is not a missing one", () => {
  expect(read(refund({ changes: [{ kind: "file", path: "a", before: "", after: null }] })).changes[0].before).toBe("");
});

test("with no summary, the title is made from the operation and the record", () => {
  const target_system = { name: "gmail", operation: "send_email" };
  expect(titleOf(read(refund({ target_system, affected_record: { type: "order", id: 5 } })))).toBe(
    "Send email for order 5",
  );
  expect(titleOf(read(refund({ target_system })))).toBe("Send email in gmail");
});

test("a reason may have 10,000 characters, and no more", async () => {
  const withReason = (length) =>
    read({ target_system: { name: "a", operation: "b" }, action: {}, reason: "x".repeat(length) });
  expect(withReason(10_000).reason).toHaveLength(10_000);
  expect((await refusal(() => withReason(10_001))).issues).toMatchObject([{ path: "reason" }]);
});
