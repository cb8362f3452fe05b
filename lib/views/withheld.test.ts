import { expect } from "vitest";
import { listProposals } from "../inbox/list";
import { getProposal } from "../proposals/get";
import { readBundle } from "../reports/bundle";
import { testOn } from "../testing/billing";
import { refusal } from "../testing/world";
import { present } from "./present";

const test = testOn("sqlite");
const context = { total: "SELECT sum(fee) AS total FROM invoices" };

/** All that an agent can get of proposal 1. */
async function readBy({ store }, agent) {
  const listed = async (query) => (await listProposals(store, agent, query)).items.map(({ record }) => record);
  const { changes, evidence, drift, record, withheld } = JSON.parse(
    await present(store, agent, await getProposal(store, agent, 1)),
  );
  return {
    parts: [changes.length, evidence.length, drift.length, record, withheld],
    lists: [await listed({}), await listed({ record: "3" }), await listed({ q: "invoices" })],
  };
}

const ALL = { parts: [1, 1, 1, "invoices 3", undefined], lists: [["invoices 3"], ["invoices 3"], ["invoices 3"]] };

test.for([
  [undefined, { parts: [0, 0, 0, null, true], lists: [[null], [], []] }],
  [["north"], ALL],
  [["*"], ALL],
])(
  "with agents %j, an agent gets what was read only if it is named",
  async ([agents, expected], { world, billing }) => {
    await billing.configure({ waive: { agents, context } });
    const proposal = await billing.call("waive", { ids: [3] });
    await billing.run("UPDATE invoices SET fee = 1");
    await refusal(billing.commit(proposal));
    expect(await readBy(world, billing.agent)).toEqual(expected);
    const bundle = await readBundle(world.store, billing.agent, 1).catch(({ code }) => code);
    expect(bundle === "forbidden").toBe(!agents);
  },
);

test("an agent that a rule names as a reviewer gets the rows", async ({ world, billing }) => {
  await billing.configure({
    waive: { agents: undefined },
    rules: [{ name: "judged", outcome: "require_approval", approvers: ["agent:judge"] }],
  });
  await billing.call("waive", { ids: [3] });
  expect((await readBy(world, await world.newAgent("judge", { scopes: ["review"] }))).parts[0]).toBe(1);
});
