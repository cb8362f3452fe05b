import { expect } from "vitest";
import { testOn } from "../testing/billing";
import { refusal } from "../testing/world";

const test = testOn("sqlite");

const HARMLESS = [
  ["set in another order", { set: { note: { arg: "note" }, fee: { value: 0 } } }],
  ["a default written out", { audit_table: "countersign_receipts", commit: "auto", context: {} }],
  ["another agent allowed", { agents: ["north", "south"] }],
  ["other wording", { summary: "Drop fees", description: "Fees go." }],
];

test.for(HARMLESS)(
  "with %s, what is open still commits and what ran is still undone",
  async ([, waive], { billing }) => {
    await billing.configure({ waive: { agents: ["north"] } });
    const done = await billing.commit(billing.call("waive", { ids: [1] }));
    const open = await billing.call("waive", { ids: [2] });
    await billing.configure({ waive });
    expect((await billing.commit(open)).status).toBe("executed");
    expect((await billing.commit(billing.undo(done))).status).toBe("executed");
    expect(await billing.fees()).toBe("100 0 300 400 500");
  },
);

test("an agent that is taken off a capability loses its open proposals, and only a person can undo its work", async ({
  world,
  billing,
}) => {
  const done = await billing.commit(billing.call("waive", { ids: [1] }));
  const open = await billing.call("waive", { ids: [2] });
  await billing.configure({ waive: { agents: ["south"] } });
  expect(await world.get(open)).toMatchObject({ status: "stale", status_reason: "This agent may not use waive." });
  expect((await refusal(billing.undo(done, billing.agent))).code).toBe("forbidden");
  expect((await billing.commit(billing.undo(done))).status).toBe("executed");
});
