import { expect } from "vitest";
import { parseJson } from "../core/json/parse";
import { DAY, MINUTE } from "../core/time";
import { refund, refusal, test } from "../testing/world";
import { present } from "../views/present";
import { authenticate } from "../workspace/authenticate";
import { createKey, revokeKey, rotateKey } from "../workspace/keys";
import { setMember } from "../workspace/members";
import { catchUpDue } from "../writer/catch-up";
import { claimProposal } from "./claim";
import { reportResult } from "./report";
import { resolveProposal } from "./resolve";
import { withdrawProposal } from "./withdraw";

const resolve = (world, { id }, outcome, by = world.editor) =>
  world.view(resolveProposal(world.store, by, id, { outcome, reason: "Looked it up" }));

test("a proposal that is not approved cannot be claimed, even with the execute scope", async ({ world }) => {
  const proposal = await world.submit();
  for (const by of [world.agent, await world.newAgent("runner", { scopes: ["execute"] })]) {
    expect(await refusal(world.claim(proposal, {}, by))).toEqual({
      code: "not_approved",
      message: "Can only execute approved proposals",
      status: "pending",
    });
  }
});

test("of twenty claims at once on two nodes one wins, and only it may be repeated", async ({ world }) => {
  const nodes = [world.store, await world.openNode()];
  const proposal = await world.approved();
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, (_none, index) =>
      claimProposal(nodes[index % 2], world.agent, proposal.id, { claim_id: index, hash: proposal.hash }),
    ),
  );
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(19).fill("already_claimed"));

  const claim_id = results.findIndex(({ status }) => status === "fulfilled");
  expect((await world.claim(proposal, { claim_id })).status).toBe("executing");
  const runner = await world.newAgent("runner", { scopes: ["execute"] });
  expect((await refusal(world.claim(proposal, { claim_id }, runner))).code).toBe("already_claimed");
  expect((await refusal(world.report(proposal, "succeeded", { claim_id }, runner))).code).toBe("already_claimed");
  world.jump(5 * MINUTE);
  expect(await refusal(world.claim(proposal, { claim_id }))).toMatchObject({
    code: "already_claimed",
    status: "unknown",
  });
});

test("each re-check must be attested, and one that fails makes the proposal stale", async ({ world }) => {
  const proposal = await world.approved(
    refund({ state_rechecks: [{ condition: "a" }, { condition: "b" }, { condition: "not_expired" }] }),
  );
  const attest = (...passes) => ({
    rechecks: passes.map((passed, index) => ({ condition: "ab"[index], passed, detail: "seen" })),
  });
  expect(await refusal(world.claim(proposal, attest(true)))).toMatchObject({
    code: "invalid",
    status: "approved",
    issues: [{ message: "b is not attested." }],
  });
  expect((await refusal(world.claim(proposal, attest(true, "yes")))).code).toBe("invalid");
  expect(await refusal(world.claim(proposal, attest(true, false)))).toMatchObject({ code: "stale", status: "stale" });
  expect((await refusal(world.claim(proposal, attest(true, true)))).code).toBe("stale");
  expect((await world.get(proposal)).rechecks[1].result).toMatchObject({
    passed: false,
    detail: "seen",
    by: { name: "bot" },
  });
});

test("approved in time but claimed late is expired, with no sweep between", async ({ world }) => {
  const proposal = await world.approved();
  world.jump(7 * DAY);
  expect(await refusal(world.claim(proposal))).toMatchObject({ code: "expired", status: "expired" });
});

test("if the agent never returns, the worker records an expiry and never a success", async ({ world }) => {
  const [unclaimed, silent] = [await world.approved(), await world.claim(await world.approved())];
  expect(unclaimed.execution).toBeNull();
  world.jump(7 * DAY);
  await catchUpDue(world.store, world.operator.workspaceId);
  expect(await world.events(unclaimed)).toEqual(["created", "approved", "expired"]);
  expect(await world.events(silent)).toEqual(["created", "approved", "claimed", "unknown"]);
});

test("a result is kept exactly, and a second attempt is given the first execution", async ({ world }) => {
  const proposal = await world.claim(await world.approved());
  const result = '{"id":9007199254740993,"text":"\\u0000\\ud83d"}';
  const report = () =>
    reportResult(world.store, world.agent, proposal.id, {
      claim_id: "c1",
      outcome: "succeeded",
      result: parseJson(result),
    });
  expect(await present(world.store, world.admin, await report())).toContain(`"result":${result}`);
  expect((await report()).proposal.status).toBe("executed");

  expect(await refusal(world.claim(proposal, { claim_id: "c2" }))).toMatchObject({
    code: "already_executed",
    message: "Proposal already executed",
    execution: expect.stringContaining(result),
  });
  expect((await refusal(world.report(proposal, "failed"))).code).toBe("already_executed");
});

test("a lapsed lease is unknown until a late result or a person settles it", async ({ world }) => {
  const [late, lost] = [
    await world.claim(await world.approved(), { lease_seconds: 30 }),
    await world.claim(await world.approved(), { lease_seconds: 30 }),
  ];
  expect((await refusal(resolve(world, lost, "failed"))).code).toBe("already_claimed");
  world.jump(MINUTE);
  expect(await world.get(late)).toMatchObject({ status: "unknown", execution: { outcome: "unknown" } });
  expect((await refusal(world.revise(late))).code).toBe("already_claimed");
  expect((await world.report(late, "succeeded")).status).toBe("executed");

  for (const by of [world.agent, world.viewer]) {
    expect((await refusal(resolve(world, lost, "failed", by))).code).toBe("forbidden");
  }
  expect(await resolve(world, lost, "failed")).toMatchObject({
    status: "failed",
    execution: { resolution: { reason: "Looked it up" } },
  });
});

test("a late success stops a later revision from running", async ({ world }) => {
  const first = await world.claim(await world.approved());
  await world.report(first, "unknown");
  await resolve(world, first, "failed");
  const second = await world.approve(await world.revise(first));

  expect(await world.report(first, "succeeded")).toMatchObject({
    status: "stale",
    execution: { outcome: "succeeded", revision: 1 },
  });
  expect((await refusal(world.claim(second, { claim_id: "c2" }))).code).toBe("already_executed");
  expect((await refusal(world.revise(second))).code).toBe("already_executed");
});

test("an approval stops counting when its giver is demoted", async ({ world }) => {
  const proposal = await world.approved();
  await setMember(world.store, world.admin, { email: world.editor.email, role: "viewer" });
  expect(await refusal(world.claim(proposal))).toMatchObject({ code: "not_approved", status: "pending" });
});

test("rotation spares open proposals; revocation makes them stale, even if the name gets a new key", async ({
  world,
}) => {
  const { store, admin } = world;
  const [spared, waiting, approved] = [await world.approved(), await world.submit(), await world.approved()];
  const rotated = await authenticate(store, await rotateKey(store, admin, { agent: "bot" }));
  expect((await refusal(world.claim(spared))).code).toBe("unauthenticated");
  expect((await world.claim(spared, {}, rotated)).status).toBe("executing");

  await revokeKey(store, admin, { agent: "bot" });
  const successor = await authenticate(store, await createKey(store, admin, { agent: "bot" }));
  expect((await refusal(world.claim(approved, {}, successor))).code).toBe("stale");
  expect(await world.get(waiting)).toMatchObject({ status: "stale", status_reason: "The agent's key was revoked." });
  expect((await refusal(world.revise(waiting, undefined, admin))).code).toBe("stale");
});

test("a key stays taken while an attempt may yet report success", async ({ world }) => {
  const first = await world.claim(await world.approved(refund({ idempotency_key: "k" })));
  await world.report(first, "unknown");
  await resolve(world, first, "failed");
  await withdrawProposal(world.store, world.agent, first.id, {});
  expect((await refusal(world.submit(refund({ idempotency_key: "k" })))).code).toBe("idempotency_key_reused");
});

test("an executor's repeated result reveals no later revision, and a resolution is for the revision that was seen", async ({
  world,
}) => {
  const runner = await world.newAgent("runner", { scopes: ["execute"] });
  const first = await world.claim(await world.approved(), {}, runner);
  const second = await world.revise(await world.report(first, "failed", {}, runner));
  expect((await refusal(world.report(first, "failed", {}, runner))).message).toContain("on record");

  await world.report(await world.claim(await world.approve(second)), "unknown");
  const stale = resolveProposal(world.store, world.editor, first.id, {
    outcome: "failed",
    reason: "Seen",
    hash: first.hash,
  });
  expect((await refusal(stale)).code).toBe("hash_mismatch");
});
