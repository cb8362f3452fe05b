import { expect } from "vitest";
import { DAY, HOUR, iso } from "../core/time";
import { readCard } from "../inbox/card";
import { recordRevisionView } from "../inbox/revision-views";
import { refund, refusal, test } from "../testing/world";
import { reviseAndApprove } from "./revise-and-approve";

const withAmount = ({ envelope }, amount_cents) => ({ ...envelope, action: { ...envelope.action, amount_cents } });
const cardOf = async (world, { id }, by = world.editor) => JSON.parse(await readCard(world.store, by, id));

const RULES = {
  rules: [
    { name: "small", target: "stripe", operation: "refund", when: "action.amount_cents <= 100", outcome: "allow" },
    {
      name: "large",
      when: "action.amount_cents > 5000",
      outcome: "escalate",
      approvers: ["role:admin"],
      risk: "sensitive",
    },
  ],
};

test("approve 10, revise to 1,000, claim: the approval went with the revision", async ({ world }) => {
  const first = await world.approved(refund({}, { amount_cents: 10 }));
  const second = await world.revise(first, withAmount(first, 1000));
  expect(second).toMatchObject({
    status: "pending",
    revision: 2,
    edited: false,
    approvals: { given: [] },
    decision: null,
  });
  expect((await refusal(world.claim(first))).code).toBe("hash_mismatch");
  expect((await refusal(world.claim(second))).code).toBe("not_approved");
  expect((await refusal(world.approve(first))).code).toBe("hash_mismatch");
});

test("of two edits from one revision, one wins", async ({ world }) => {
  const proposal = await world.submit();
  const results = await Promise.allSettled(
    [world.editor, world.admin].map((by, index) => world.revise(proposal, withAmount(proposal, index), by)),
  );
  expect(results.map(({ reason }) => reason?.code ?? "saved").sort()).toEqual(["hash_mismatch", "saved"]);
});

test("an edit past a threshold meets the stricter rule, and the agent is told of the edit", async ({ world }) => {
  await world.settings(RULES);
  const proposal = await world.submit();
  const input = { hash: proposal.hash, envelope: withAmount(proposal, 10_000) };
  expect((await reviseAndApprove(world.store, world.editor, proposal.id, input)).notApproved).toContain(
    "rule large now applies",
  );

  const edited = await world.get(proposal);
  expect(edited).toMatchObject({ status: "pending", risk: "sensitive", policy_decision: { status: "escalate" } });
  expect((await refusal(world.approve(edited))).code).toBe("forbidden");
  expect(await world.approve(edited, world.admin)).toMatchObject({
    edited: true,
    envelope: { action: { amount_cents: 10_000 } },
    next: expect.stringContaining("a reviewer edited"),
  });
});

test("an agent's own revision can be allowed, but not once a person has edited, revoked or asked for changes", async ({
  world,
}) => {
  await world.settings(RULES);
  const steps = [
    (proposal) => proposal,
    (proposal) => world.revise(proposal, withAmount(proposal, 50), world.editor),
    (proposal) => world.decide(proposal, "request_changes"),
    async (proposal) => world.decide(await world.approve(proposal), "revoke"),
  ];
  const statuses = [];
  for (const step of steps) {
    const stepped = await step(await world.submit());
    statuses.push((await world.revise(stepped, withAmount(stepped, 5))).status);
  }
  expect(statuses).toEqual(["approved", "pending", "pending", "pending"]);
});

test("revoking a rule's approval leaves the proposal to a person, until execution starts", async ({ world }) => {
  await world.settings(RULES);
  const revoked = await world.decide(await world.submit(refund({}, { amount_cents: 5 })), "revoke");
  expect(revoked).toMatchObject({ status: "pending", approvals: { required: 1, given: [] } });
  expect((await refusal(world.claim(revoked))).code).toBe("not_approved");
  await world.claim(await world.approve(revoked));
  expect((await refusal(world.decide(revoked, "revoke"))).code).toBe("already_claimed");
});

test("an edit removes the diff that the agent stated for the old action", async ({ world }) => {
  const proposal = await world.submit(refund({ changes: [{ kind: "json", before: 0, after: 1000 }] }));
  const reworded = await world.revise(proposal, { ...proposal.envelope, summary: "Better title" }, world.editor);
  expect(reworded).toMatchObject({ changes: proposal.changes, changes_outdated: false });
  const edited = await world.revise(reworded, withAmount(reworded, 7), world.editor);
  expect(edited).toMatchObject({ changes: [], changes_outdated: true });
  expect(edited.envelope).not.toHaveProperty("changes");
});

test("a person renews a passed deadline; the agent must send a new one", async ({ world }) => {
  const proposal = await world.submit(refund({ approval: { expires_at: iso(Date.now() + HOUR), notes: "kept" } }));
  world.jump(2 * HOUR);
  expect((await refusal(world.revise(proposal))).issues[0].path).toBe("approval.expires_at");
  const renewed = await world.revise(proposal, undefined, world.editor);
  expect(renewed).toMatchObject({ status: "pending", edited: false });
  expect(renewed.envelope.approval).toEqual({ notes: "kept" });
  expect(Date.parse(renewed.expires_at) - Date.parse(renewed.updated_at)).toBe(7 * DAY);
});

test("a revision keeps its target and key, and a rejection is final", async ({ world }) => {
  const proposal = await world.submit(refund({ idempotency_key: "k" }));
  for (const change of [{ target_system: { name: "other", operation: "refund" } }, { idempotency_key: "other" }]) {
    expect((await refusal(world.revise(proposal, { ...proposal.envelope, ...change }))).code).toBe("invalid");
  }
  await world.decide(proposal, "reject");
  expect((await refusal(world.revise(proposal))).code).toBe("already_decided");
});

test("each reviewer's card compares with the revision that they last saw", async ({ world }) => {
  const first = await world.submit();
  await recordRevisionView(world.store, world.editor, { id: first.id, revision: 1 });
  const second = await world.revise(first, withAmount(first, 2));
  await world.revise(second, withAmount(second, 3));
  expect((await cardOf(world, first)).earlier).toEqual({
    revision: 1,
    seen: true,
    changes: null,
    envelope: first.envelope,
  });
  expect((await cardOf(world, first, world.admin)).earlier).toMatchObject({ revision: 2, seen: false });
});

test("the card names open and lately rejected proposals for the same record", async ({ world }) => {
  const about = (type) => world.submit(refund({ affected_record: { type, id: 7 } }));
  await world.decide(await about("charge"), "reject");
  await world.report(await world.claim(await world.approve(await about("charge"))), "succeeded");
  await about("order");
  await about("charge");
  const related = async (proposal) =>
    (await cardOf(world, proposal)).related.map(({ id, status }) => `${id} ${status}`);
  expect(await related(await about("charge"))).toEqual(["4 pending", "1 rejected"]);
  world.jump(31 * DAY);
  expect(await related(await about("charge"))).toEqual([]);
});

test("the card names an open proposal that changes the same row", async ({ world }) => {
  const changing = (...ids) =>
    world.submit(
      refund({ changes: ids.map((id) => ({ kind: "row", table: "invoices", key: { id }, after: { fee: 0 } })) }),
    );
  await changing(1, 2);
  await changing(9);
  expect((await cardOf(world, await changing(2, 3))).related.map(({ id }) => id)).toEqual([1]);
});

test("an edit escapes neither a rule on the stated changes nor the group that the agent named", async ({ world }) => {
  const deletes = {
    name: "deletes",
    when: "changes.exists(change, change.after == null)",
    outcome: "escalate",
    approvers: ["role:admin"],
  };
  await world.settings({ groups: { finance: [world.colleague.email] }, rules: [deletes] });
  const proposal = await world.submit(
    refund({ summary: "Refund 10", approval: { owner_role: "finance" }, changes: [{ kind: "json", before: 1 }] }),
  );
  const edited = await world.revise(proposal, refund({ summary: "Refund 10" }), world.editor);
  expect(edited.title).toBe("Refund 10 (edited)");
  expect(edited.policy_decision.quorums.map(({ approvers }) => approvers)).toEqual([["role:admin"], ["finance"]]);
});

test("a key cannot be swapped by dropping it first, and a second note is never silently lost", async ({ world }) => {
  const keyless = await world.revise(await world.submit(refund({ idempotency_key: "k" })), refund());
  expect((await refusal(world.revise(keyless, refund({ idempotency_key: "other" })))).code).toBe("invalid");
  await world.decide(keyless, "request_changes", world.editor, "One");
  expect((await world.decide(keyless, "request_changes", world.editor, "One")).status).toBe("needs_revision");
  expect((await refusal(world.decide(keyless, "request_changes", world.editor, "Two"))).code).toBe("already_decided");
});
