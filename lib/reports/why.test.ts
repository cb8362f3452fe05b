import { expect } from "vitest";
import { readConfig } from "../store/config";
import { refund } from "../testing/envelopes.js";
import { startModel } from "../testing/model.js";
import { refusal, test } from "../testing/world";
import { askAboutProposal } from "./ask";
import { explainProposal } from "./why";

const RULE = {
  name: "large",
  outcome: "require_approval",
  when: 'action.order["total"] > 500 && (has(action.vip) || size(evidence) < 5)',
};
const envelope = (more) =>
  refund({
    reason: "Charged twice.",
    affected_record: { type: "charge", id: "ch_1" },
    action: { order: { total: 900 }, card: "4242" },
    ...more,
  });

test("it names the rules and the values that they read, and what became of earlier proposals", async ({ world }) => {
  await world.settings({ rules: [RULE] });
  await world.decide(await world.submit(envelope()), "reject", world.editor, "Already refunded.");
  await world.approved(envelope({ affected_record: { id: "ch_2" } }));
  await world.submit(envelope(), await world.newAgent("other"));
  const { id } = await world.decide(await world.submit(envelope({ source_evidence: ["Ticket 7"] })), "reject");
  await world.settings({ rules: [] });

  expect(await explainProposal(world.store, world.viewer, id)).toMatchObject({
    reason: "Charged twice.",
    rules: [
      {
        name: "large",
        when: RULE.when,
        inputs: [
          { path: "action.order.total", value: "900" },
          { path: "action.vip", value: null },
          { path: "evidence" },
        ],
      },
    ],
    evidence: [{ from: "agent", text: "Ticket 7" }],
    same_record: [
      { id: 3, agent: "other" },
      { id: 1, status: "rejected", reason: "Already refunded." },
    ],
    same_operation: [{ id: 2 }, { id: 1 }],
    operation_totals: { approved: 1, rejected: 2 },
    model: null,
  });
});

test("it lists no later proposal as earlier, cuts no value, names a near miss, and follows the settings", async ({
  world,
}) => {
  const small = { name: "small", target: "stripe", operation: "refund", outcome: "allow" };
  await world.settings({ rules: [{ ...small, when: 'action.order.total < 500 && action.card == "4242"' }] });
  const note = "n".repeat(1_000);
  const [first, second] = [await world.submit(envelope()), await world.submit(envelope({ action: { note } }))];
  const why = ({ id }) => explainProposal(world.store, world.viewer, id);
  expect(await why(first)).toMatchObject({
    same_record: [{ id: 2 }],
    same_operation: [],
    near_misses: [{ name: "small", failed: ["action.order.total < 500"], inputs: [{ value: "900" }] }],
  });

  await world.settings({
    rules: [{ name: "wordy", when: "size(action.note) > 9", outcome: "escalate", approvers: ["role:admin"] }],
  });
  expect(await why(second)).toMatchObject({
    policy: { is_current: true },
    rules: [{ name: "wordy", inputs: [{ value: `"${note}"` }] }],
  });
});

test("a model is off by default, gets only that material and no tools, and changes nothing", async ({ world }) => {
  const proposal = await world.submit(envelope());
  const ask = (by = world.editor) => askAboutProposal(world.store, by, proposal.id, { question: "Is it safe?" });
  expect(await refusal(ask())).toMatchObject({ code: "not_found" });

  const replies = ["Approve it.", { tool: "approve", input: {} }];
  const model = await startModel(() => replies.shift());
  const env = {
    COUNTERSIGN_MODEL_URL: `${model.url}/v1/`,
    COUNTERSIGN_MODEL_NAME: "small",
    COUNTERSIGN_MODEL_KEY: "k",
  };
  world.store.config.model = readConfig(env).model;
  world.store.config.allowedHosts.push(model.host);

  expect(await refusal(ask(world.viewer))).toMatchObject({ code: "forbidden" });
  expect(await ask()).toEqual({ answer: "Approve it." });
  expect(await refusal(ask())).toMatchObject({ code: "unavailable" });
  const [{ path, headers, body, text }] = model.calls;
  expect([path, headers.authorization, Object.keys(body)]).toEqual([
    "/v1/chat/completions",
    "Bearer k",
    ["model", "messages"],
  ]);
  expect([text.includes("Charged twice."), text.includes("4242")]).toEqual([true, false]);
  expect(await world.events(proposal)).toEqual(["created"]);
  await model.close();
});
