import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { refusal, test } from "../testing/world";
import { revokeKey } from "../workspace/keys";
import { commentOnProposal } from "./comment";
import { decideProposal } from "./decide";
import { waitForProposal } from "./wait";

/** Longer than a test may take, so a wait that is not woken fails. */
const LONG = { wait: 60 };

const wait = (world, { id }, input = LONG, signal = undefined) =>
  world.view(waitForProposal(world.store, world.agent, id, input, signal));

async function stillWaiting(waiting) {
  expect(await Promise.race([waiting, sleep(150, "waiting")])).toBe("waiting");
}

test("a wait returns with a decision made on another node", async ({ world }) => {
  const proposal = await world.submit();
  const waiting = wait(world, proposal);
  await world.approved();
  await stillWaiting(waiting);
  await decideProposal(await world.openNode(), world.editor, proposal.id, {
    verdict: "request_changes",
    hash: proposal.hash,
    reason: "Cite the ticket",
  });
  expect(await waiting).toMatchObject({
    status: "needs_revision",
    decision: { reason: "Cite the ticket" },
    next: expect.stringContaining("Cite the ticket"),
  });
});

test("a wait that times out or is dropped changes nothing", async ({ world }) => {
  const proposal = await world.submit();
  const hangUp = new AbortController();
  const dropped = wait(world, proposal, LONG, hangUp.signal);
  expect(await wait(world, proposal, { wait: "0.1" })).toEqual(proposal);
  hangUp.abort();
  expect(await dropped).toEqual(proposal);
  expect(await world.events(proposal)).toEqual(["created"]);
});

test("a reviewer's comment wakes the agent, which can answer", async ({ world }) => {
  const proposal = await world.submit();
  const comment = (by, text) => world.view(commentOnProposal(world.store, by, proposal.id, { text }));
  const waiting = wait(world, proposal);
  await stillWaiting(waiting);
  await comment(world.editor, "Which ticket?");
  expect(await waiting).toMatchObject({
    status: "pending",
    comments: [{ text: "Which ticket?", by: { email: world.editor.email } }],
  });
  expect((await comment(world.agent, "20771")).comments.map(({ text }) => text)).toEqual(["Which ticket?", "20771"]);
  expect((await refusal(comment(world.viewer, "Me too"))).code).toBe("forbidden");
});

test("while another executor runs it, the proposer waits for the end", async ({ world }) => {
  const runner = await world.newAgent("runner", { scopes: ["execute"] });
  const proposal = await world.claim(await world.approved(), {}, runner);
  const waiting = wait(world, proposal);
  await stillWaiting(waiting);
  await world.report(proposal, "succeeded", {}, runner);
  expect((await waiting).status).toBe("executed");
});

test("a wait ends when its key is revoked", async ({ world }) => {
  const waiting = refusal(wait(world, await world.submit()));
  await stillWaiting(waiting);
  await revokeKey(world.store, world.admin, { agent: "bot" });
  expect((await waiting).code).toBe("unauthenticated");
});

test("1,200 agents that wake at the same moment are all answered", async ({ world }) => {
  const proposals = await Promise.all(Array.from({ length: 1_200 }, () => world.submit()));
  const answers = await Promise.all(proposals.map((proposal) => world.get(proposal)));
  expect(answers.map(({ id }) => id)).toEqual(proposals.map(({ id }) => id));
});
