import { expect } from "vitest";
import { DAY, HOUR } from "../core/time";
import { refund, refusal, test } from "../testing/world";
import { revokeKey } from "../workspace/keys";
import { catchUpDue } from "../writer/catch-up";
import { submitProposal } from "./submit";

const refunds = { target: "stripe", operation: "refund" };
const allow = (fields = {}) => ({ name: "routine", ...refunds, outcome: "allow", reason: "Routine.", ...fields });
const review = (fields = {}) => ({ name: "review", ...refunds, outcome: "require_approval", ...fields });
const of = (amount_cents) => refund({}, { amount_cents });

test("a rule's approval is on record with its reason, and its re-checks must be attested", async ({ world }) => {
  await world.settings({ rules: [allow({ rechecks: [{ condition: "not_disputed" }], expires_in: "4h" })] });
  const proposal = await world.submit();
  expect(proposal).toMatchObject({
    status: "approved",
    decision: { by: { type: "rule", name: "routine" }, reason: "Routine." },
  });
  expect(Date.parse(proposal.expires_at) - Date.parse(proposal.created_at)).toBe(4 * HOUR);
  expect((await refusal(world.claim(proposal))).message).toContain("not_disputed");
});

test("one person approving twice is one of two", async ({ world }) => {
  await world.settings({ rules: [review({ approvals: 2 })] });
  const proposal = await world.submit();
  await world.approve(proposal);
  expect(await world.approve(proposal)).toMatchObject({ status: "pending", approvals: { required: 2, given: [{}] } });
  expect((await world.approve(proposal, world.admin)).status).toBe("approved");
  expect((await world.decide(proposal, "revoke")).approvals.given).toMatchObject([
    { by: { email: world.admin.email } },
  ]);
});

test("each matching rule's quorum must be met, and not even an Admin stands in for named approvers", async ({
  world,
}) => {
  const groups = { Finance: ["Editor@Example.com", "viewer@example.com"] };
  await world.settings({
    groups,
    rules: [
      review({ outcome: "escalate", approvers: ["finance"] }),
      review({ name: "two", approvers: ["finance", world.colleague.email], approvals: 2 }),
    ],
  });
  const proposal = await world.submit();
  for (const by of [world.admin, world.viewer]) {
    expect((await refusal(world.approve(proposal, by))).code).toBe("forbidden");
  }
  expect((await world.approve(proposal, world.colleague)).status).toBe("pending");
  expect((await world.approve(proposal, world.editor)).status).toBe("approved");
});

test("independent bars the principal and whoever edited it", async ({ world }) => {
  await world.settings({ rules: [review({ independent: true })] });
  const assistant = await world.newAgent("assistant", { principal: "Editor@example.com" });
  const edited = await world.revise(await world.submit(refund(), assistant), of(5), world.colleague);
  const latest = await world.revise(edited, undefined, assistant);
  expect((await refusal(world.approve(latest, world.editor))).message).toContain("acts for you");
  expect((await refusal(world.approve(latest, world.colleague))).message).toContain("You edited");
  expect((await world.approve(latest, world.admin)).status).toBe("approved");
});

test("escalate_after adds its approvers when the time has passed", async ({ world }) => {
  await world.settings({
    rules: [review({ approvers: [world.editor.email], escalate_after: { time: "1h", to: ["role:admin"] } })],
  });
  const proposal = await world.submit();
  expect((await refusal(world.approve(proposal, world.admin))).code).toBe("forbidden");
  world.jump(HOUR);
  await catchUpDue(world.store, world.operator.workspaceId);
  await catchUpDue(world.store, world.operator.workspaceId);
  expect(await world.events(proposal)).toEqual(["created", "escalated"]);
  expect((await world.approve(proposal, world.admin)).status).toBe("approved");
});

test("a named agent decides, but never its own or its principal's proposals, and not once revoked", async ({
  world,
}) => {
  await world.settings({ rules: [review({ approvers: ["agent:checker", "role:editor"] })] });
  const checker = await world.newAgent("checker", { scopes: ["propose", "review"], principal: "team-a" });
  for (const by of [checker, await world.newAgent("sibling", { principal: "team-a" })]) {
    expect((await refusal(world.approve(await world.submit(refund(), by), checker))).code).toBe("forbidden");
  }
  const proposal = await world.approve(await world.submit(), checker);
  expect(proposal).toMatchObject({ status: "approved", decision: { by: { type: "agent", name: "checker" } } });

  const duplicate = await world.submit(proposal.envelope);
  expect((await world.approve(duplicate, checker)).status).toBe("pending");
  await revokeKey(world.store, world.admin, { agent: "checker" });
  expect(await refusal(world.claim(proposal))).toMatchObject({ code: "not_approved", status: "pending" });
});

test("200 simultaneous proposals on two nodes against a count of 20 approve exactly 20", async ({ world }) => {
  await world.settings({ rules: [allow({ limit: { count: 20, per: "1d" } }), allow({ name: "unlimited" })] });
  const nodes = [world.store, await world.openNode()];
  const answers = await Promise.all(
    Array.from({ length: 200 }, (_none, index) =>
      submitProposal(nodes[index % 2], world.agent, JSON.stringify(refund())),
    ),
  );
  const statuses = answers.map(({ proposal }) => proposal.status);
  expect([
    statuses.filter((one) => one === "approved").length,
    statuses.filter((one) => one === "pending").length,
  ]).toEqual([20, 180]);
});

test("a sum is exact, slides with its window, and is never topped up by a negative amount", async ({ world }) => {
  await world.settings({ rules: [allow({ limit: { sum: "action.amount_cents", max: 0.6, per: "1d" } })] });
  const statusOf = async (amount) => (await world.submit(of(amount))).status;
  expect(await statusOf(0.1)).toBe("approved");
  world.jump(12 * HOUR);
  for (const [amount, status] of [
    [0.2, "approved"],
    [-5, "pending"],
    ["0.1", "pending"],
    [0.31, "pending"],
    [0.3, "approved"],
    [0.1, "pending"],
  ]) {
    expect(await statusOf(amount), String(amount)).toBe(status);
  }
  world.jump(12 * HOUR);
  expect([await statusOf(0.11), await statusOf(0.1)]).toEqual(["pending", "approved"]);
});

test("a budget is charged once for each revision, and survives other changes to the settings", async ({ world }) => {
  const limited = allow({ limit: { count: 2, per: "1d" } });
  await world.settings({ rules: [limited] });
  const first = await world.submit();
  await world.settings({ rules: [limited], default: "deny" });
  expect((await world.get(first)).status).toBe("approved");
  const second = await world.revise(first, of(2));
  expect((await world.submit()).policy_decision.reason).toContain("reached its limit");
  expect((await world.claim(second)).status).toBe("executing");
});

test.for([
  ["a deny rule", { rules: [review({ outcome: "deny" })] }, "denied"],
  ["default: deny", { default: "deny" }, "denied"],
  ["needs_context", { rules: [review({ outcome: "needs_context" })] }, "needs_revision"],
  ["a larger quorum", { rules: [review({ approvals: 2 })] }, "pending"],
  ["other approvers", { rules: [review({ approvers: ["role:admin"] })] }, "pending"],
  ["a shorter expiry", { rules: [allow({ expires_in: "1h" })] }, "expired"],
])("%s stops what a rule or a person approved earlier", async ([, settings, status], { world }) => {
  await world.settings({ rules: [allow({ when: "action.amount_cents < 10" })] });
  const [byRule, byPerson] = [await world.submit(of(5)), await world.approved()];
  world.jump(2 * HOUR);
  await world.settings(settings);
  for (const proposal of [byRule, byPerson]) expect((await refusal(world.claim(proposal))).status).toBe(status);
});

test("looser settings neither approve what is waiting nor extend it", async ({ world }) => {
  await world.settings({ rules: [review({ approvals: 2, expires_in: "1d" })] });
  const [untouched, halfway] = [await world.submit(), await world.approved()];
  await world.settings({ rules: [allow({ expires_in: "30d" })] });
  await catchUpDue(world.store, world.operator.workspaceId);
  expect([(await world.get(untouched)).status, (await world.get(halfway)).status]).toEqual(["pending", "pending"]);
  expect((await world.approve(halfway)).status).toBe("approved");
  world.jump(DAY);
  expect((await world.get(untouched)).status).toBe("expired");
});
