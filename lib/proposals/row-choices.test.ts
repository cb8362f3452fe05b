import { expect } from "vitest";
import { moveInBulk } from "../inbox/bulk";
import { previewBulk } from "../inbox/bulk-preview";
import { readCard } from "../inbox/card";
import { testOn } from "../testing/billing";
import { refusal } from "../testing/world";
import { decideProposal } from "./decide";
import { reviseProposal } from "./revise";
import { chooseProposalRows } from "./row-choices";

const test = testOn("sqlite").extend({
  /** A proposal to waive three fees, of which the Editor has unticked the second. */
  async chosen({ world, billing }, use) {
    const proposal = await billing.call("waive", { ids: [1, 2, 3] });
    await chooseProposalRows(world.store, world.editor, proposal.id, { rows: ["invoices id 2"], included: false });
    await use(proposal);
  },
});

async function feesAfter(billing, approved) {
  await billing.execute(await approved);
  return billing.fees();
}

test("an approval by any door leaves out the rows that its giver has unticked", async ({ world, billing, chosen }) => {
  expect(await feesAfter(billing, world.approve(chosen, { ...world.editor, door: "api" }))).toBe("0 200 0 400 500");
});

test("so does an approval in bulk, as its table says", async ({ world, billing, chosen: { id, hash, status } }) => {
  const [{ shown }] = await previewBulk(world.store, world.editor, { move: "approve", items: [{ id, hash, status }] });
  expect(shown.change).toContain("2 rows updated (invoices id 1; invoices id 3)");
  await moveInBulk(world.store, world.editor, {
    move: "approve",
    items: [{ id, hash, status, leave_out: shown.leaveOut }],
  });
  expect(await feesAfter(billing, { id })).toBe("0 200 0 400 500");
});

test("a screen that does not show the unticked rows approves nothing", async ({ world, chosen: { id, hash } }) => {
  const approval = decideProposal(world.store, world.editor, id, { verdict: "approve", hash, leave_out: [] });
  expect(await refusal(approval)).toMatchObject({ code: "conflict" });
});

test("the choice follows its row through a return, a revision, an edit and a restage", async ({
  world,
  billing,
  chosen,
}) => {
  const withIds = (ids) => ({ ...chosen.envelope, action: { ids } });
  await world.decide(chosen, "request_changes", world.editor, "Not the first");
  const revised = await world.revise(chosen, withIds([2, 3]), billing.agent);
  const edited = await world.revise(revised, withIds([2, 3, 4]), world.editor);
  const restaged = await world.revise(edited, undefined, world.colleague);
  expect(await feesAfter(billing, world.approve(restaged))).toBe("100 200 0 0 500");
});

test("the agent cannot revise its way past unticked rows into a rule that allows", async ({
  world,
  billing,
  chosen,
}) => {
  await billing.configure({
    rules: [{ name: "few", target: "billing", operation: "waive", when: "size(changes) < 3", outcome: "allow" }],
  });
  expect((await world.revise(chosen, { ...chosen.envelope, action: { ids: [2] } }, billing.agent)).status).toBe(
    "pending",
  );
});

test("rows that were left out are named, and can be put back", async ({ world, billing, chosen }) => {
  await billing.configure({ rules: [{ name: "pair", outcome: "require_approval", approvals: 2 }] });
  const { id, hash } = await world.approve(chosen);
  const rowsFor = async (person) => JSON.parse(await readCard(world.store, person, id)).rows;
  expect((await rowsFor(world.colleague)).leftOut).toEqual(["invoices id 2"]);

  const whole = await world.view(reviseProposal(world.store, world.editor, id, { hash, put_back: ["invoices id 2"] }));
  expect(await rowsFor(world.editor)).toMatchObject({ leftOut: [], unticked: [] });
  await world.approve(whole);
  expect(await feesAfter(billing, world.approve(whole, world.colleague))).toBe("0 0 0 400 500");
});

test("nor can a reviewing agent approve rows that a person has unticked", async ({ world, billing }) => {
  await billing.configure({
    rules: [{ name: "either", outcome: "require_approval", approvers: ["agent:judge", "role:editor"] }],
  });
  const proposal = await billing.call("waive", { ids: [1, 2] });
  await chooseProposalRows(world.store, world.editor, proposal.id, { rows: ["invoices id 2"], included: false });
  expect((await world.approve(proposal, await world.newAgent("judge", { scopes: ["review"] }))).status).toBe("pending");
});
