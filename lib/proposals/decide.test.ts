import { expect } from "vitest";
import { DAY, SECOND } from "../core/time";
import { refund, refusal, test, workspaceOn } from "../testing/world";
import { removeMember, setMember } from "../workspace/members";
import { decideProposal } from "./decide";
import { withdrawProposal } from "./withdraw";

test("a decision records who, when, why and through which door", async ({ world }) => {
  const { decision, approvals, status } = await world.decide(
    await world.submit(),
    "approve",
    world.editor,
    "Checked the charge",
  );
  expect(status).toBe("approved");
  expect(decision).toEqual({
    verdict: "approve",
    reason: "Checked the charge",
    at: expect.any(String),
    by: { type: "user", email: "editor@example.com" },
    door: "browser",
  });
  expect(approvals).toEqual({ required: 1, given: [decision] });
});

test("Viewers, agents and other workspaces cannot decide", async ({ world }) => {
  const reviewer = await world.newAgent("reviewer", { scopes: ["propose", "review", "execute"] });
  const [proposal, own] = [await world.submit(), await world.submit(refund(), reviewer)];
  const stranger = (await workspaceOn(world.store, "elsewhere")).admin;
  for (const verdict of ["approve", "reject", "request_changes", "revoke"]) {
    const attempts = [
      [proposal, world.viewer],
      [proposal, world.agent],
      [own, reviewer],
      [proposal, reviewer],
      [proposal, stranger],
    ];
    const refusals = await Promise.all(attempts.map(([one, by]) => refusal(world.decide(one, verdict, by))));
    expect(refusals.map(({ code }) => code)).toEqual(["forbidden", "forbidden", "forbidden", "not_found", "not_found"]);
  }
  expect(await world.events(proposal)).toEqual(["created"]);
});

test("refusals come in order: permission, hash, then status or expiry", async ({ world }) => {
  const proposal = await world.submit();
  world.jump(7 * DAY + SECOND);
  const wrong = { ...proposal, hash: "sha256:0" };
  expect((await refusal(world.approve(wrong, world.viewer))).code).toBe("forbidden");
  expect((await refusal(world.approve(wrong))).code).toBe("hash_mismatch");
  expect(await refusal(world.approve(proposal))).toMatchObject({ code: "expired", status: "expired" });
  expect(await world.events(proposal)).toEqual(["created", "expired"]);
});

test("repeating one's own decision changes nothing, and anyone else is told who decided", async ({ world }) => {
  const proposal = await world.approved();
  expect((await world.approve(proposal)).status).toBe("approved");
  expect(await refusal(world.approve(proposal, world.admin))).toMatchObject({
    code: "already_decided",
    message: "This proposal was already approved by editor@example.com.",
  });
  expect(await world.events(proposal)).toEqual(["created", "approved"]);
});

test("of ten approvals and ten rejections at once, on two nodes, one rejection stands", async ({ world }) => {
  const nodes = [world.store, await world.openNode()];
  const people = [];
  for (let index = 0; index < 20; index++) people.push(await world.person(`p${index}@example.com`, "editor"));
  const { id, hash } = await world.submit();

  const results = await Promise.allSettled(
    people.map((person, index) =>
      decideProposal(nodes[index % 2], person, id, { verdict: index < 10 ? "approve" : "reject", hash }),
    ),
  );
  expect((await world.events({ id })).join()).toMatch(/^created,(approved,)?rejected$/);
  const losers = results.filter(({ status }) => status === "rejected");
  expect(losers.length).toBeGreaterThanOrEqual(18);
  for (const { reason } of losers) expect(reason.message).toMatch(/already (approved|rejected) by p\d+@example\.com/);
});

test("a rejection beats an approval until execution starts", async ({ world }) => {
  const [early, late] = [await world.approved(), await world.claim(await world.approved())];
  await world.decide(early, "reject", world.admin);
  expect(await refusal(world.claim(early))).toMatchObject({ code: "not_approved", status: "rejected" });
  expect(await refusal(world.decide(late, "reject", world.admin))).toMatchObject({
    code: "already_claimed",
    status: "executing",
  });
});

test("someone demoted or removed since their request began is refused", async ({ world }) => {
  const proposal = await world.submit();
  const otherNode = await world.openNode();
  await setMember(otherNode, world.operator, { email: world.editor.email, role: "viewer" });
  await removeMember(otherNode, world.operator, world.colleague);
  expect((await refusal(world.approve(proposal, world.editor))).code).toBe("forbidden");
  expect((await refusal(world.approve(proposal, world.colleague))).code).toBe("unauthenticated");
});

test("only its own agent or an Editor withdraws a proposal", async ({ world }) => {
  const { id } = await world.approved();
  const withdraw = (by) => world.view(withdrawProposal(world.store, by, id, { reason: "No longer needed" }));
  expect((await refusal(withdraw(await world.newAgent("other")))).code).toBe("not_found");
  expect((await refusal(withdraw(await world.newAgent("runner", { scopes: ["propose", "execute"] })))).code).toBe(
    "forbidden",
  );
  expect((await refusal(withdraw(world.viewer))).code).toBe("forbidden");
  expect(await withdraw(world.agent)).toMatchObject({ status: "withdrawn", status_reason: "No longer needed" });
  expect((await withdraw(world.agent)).status).toBe("withdrawn");
});

test.for([
  ["removed and invited back", (world, email) => removeMember(world.store, world.operator, { email })],
  ["demoted and promoted", (world, email) => world.person(email, "viewer")],
])("the approval of someone who was %s does not count again", async ([, takeAway], { world }) => {
  await world.settings({ rules: [{ name: "pair", outcome: "require_approval", approvals: 2 }] });
  const proposal = await world.approve(await world.submit());
  await takeAway(world, world.editor.email);
  await world.person(world.editor.email, "editor");
  expect((await world.approve(proposal, world.colleague)).status).toBe("pending");
  expect((await world.approve(proposal)).status).toBe("approved");
});

test("a decision that names the status it saw does not overturn what has happened since", async ({ world }) => {
  const { id, hash } = await world.approve(await world.submit(), world.colleague);
  const reject = (if_status) => decideProposal(world.store, world.editor, id, { verdict: "reject", hash, if_status });
  expect(await refusal(reject("pending"))).toMatchObject({ code: "already_decided" });
  expect((await reject("approved")).proposal.status).toBe("rejected");
});
