import { expect } from "vitest";
import { executeProposal } from "../../proposals/execute";
import { refund } from "../../testing/envelopes.js";
import { test } from "../../testing/served";
import { connectTracker } from "../../testing/tracker";
import { refusal } from "../../testing/world";
import { timelineOf } from "../../views/present";

test.for([{}, { versionNegotiation: { mode: "auto" } }])(
  "an agent goes round its whole loop, with %j",
  async (options, { api, world }) => {
    const agent = await api.mcp(await api.key("mcp"), options);
    const first = await agent.call("create_proposal", refund());
    expect(first.next).toContain("get_proposal");
    const waiting = agent.call("get_proposal", { proposal_id: first.handle, wait: 600 });
    await world.decide(first, "request_changes", world.editor, "Less.");
    expect(await waiting).toMatchObject({ status: "needs_revision", decision: { reason: "Less." } });

    const own = { proposal_id: first.id };
    const { hash } = await world.approve(
      await agent.call("revise_proposal", { ...own, hash: first.hash, envelope: refund({ action: { cents: 1 } }) }),
    );
    await agent.call("claim_proposal", { ...own, hash, claim_id: "c" });
    expect(await agent.call("report_result", { ...own, claim_id: "c", outcome: "succeeded" })).toMatchObject({
      status: "executed",
    });
    expect(await agent.callTool({ name: "withdraw_proposal", arguments: own })).toMatchObject({ isError: true });

    expect((await agent.call("list_proposals", { status: "executed" })).items).toHaveLength(1);
    expect((await agent.listResources()).resources).toMatchObject([{ uri: "wrp://1" }]);
    expect(JSON.parse((await agent.readResource({ uri: "wrp://1" })).contents[0].text)).toMatchObject({ hash });
    expect((await timelineOf(world.store, world.operator.workspaceId, 1))[0]).toMatchObject({ door: "mcp" });
  },
);

test("a key has only the tools of its scopes, and a person's token has none", async ({ api, world }) => {
  const toolsOf = async (scope) =>
    (await api.mcp(await api.key(scope.replace(":", "-"), { scopes: [scope] }))).toolNames();
  expect(await toolsOf("propose")).toEqual([
    ...[
      "create_proposal",
      "get_proposal",
      "list_proposals",
      "revise_proposal",
      "withdraw_proposal",
      "comment_on_proposal",
    ],
    ...["execute_proposal", "claim_proposal", "report_result", "submit_plan"],
  ]);
  expect(await toolsOf("review")).toEqual(["get_proposal", "list_proposals", "comment_on_proposal", "decide_proposal"]);
  expect(await toolsOf("files:read")).toEqual(["list_files", "read_file"]);
  await expect(api.mcp(await api.token())).rejects.toThrow("agent key");

  const other = await api.mcp(await api.key("other"));
  const { id, hash } = await world.submit();
  await expect(other.call("decide_proposal", { proposal_id: id, hash, verdict: "approve" })).rejects.toThrow("no tool");
  await expect(other.readResource({ uri: `wrp://${id}` })).rejects.toThrow("No such proposal");
});

test("numbers stay exact, and files are read and proposed", async ({ api }) => {
  const key = await api.key("scribe", { scopes: ["propose", "files:write"] });
  const action = '{"id":9007199254740993,"price":19.90}';
  const response = await fetch(`${api.url}/api/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${key}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_proposal","arguments":{"target_system":{"name":"a","operation":"b"},"action":${action}}}}`,
  });
  expect(await response.text()).toContain(JSON.stringify(action).slice(1, -1));

  const agent = await api.mcp(key);
  expect(await agent.call("propose_file_change", { path: "artifacts/a b.md", text: "a\r\n" })).toMatchObject({
    status: "executed",
  });
  expect(await agent.call("read_file", { path: "artifacts/a b.md" })).toMatchObject({ text: "a\r\n", version: 1 });
  expect((await agent.readResource({ uri: "wrp://files/artifacts/a%20b.md" })).contents).toMatchObject([
    { text: "a\r\n" },
  ]);
});

test("every row of the engineering workflow", async ({ api, world, database }) => {
  const { tracker } = await connectTracker(world, database.folder);
  const connect = async (name, scope) => api.mcp(await api.key(name, { scopes: [scope] }));
  const [scout, reviewer, worker] = [
    await connect("scout", "propose"),
    await connect("reviewer", "review"),
    await connect("worker", "execute"),
  ];

  const link = "https://example.com/pull/12";
  const propose = (proposal_type, metadata = {}) =>
    scout.call("create_proposal", {
      ...{ title: `Some ${proposal_type}`, proposal_type, reasoning: "It is due.", confidence: 80, priority: "high" },
      metadata: { ...metadata, evidence_links: [link] },
    });
  const doomed = await world.submit({
    summary: "Obsolete",
    target_system: { name: "tracker", operation: "task" },
    action: {},
  });
  const research = { title: "Researched", description: "Found it.", type: "feature" };
  const ticket = (ticket_id, ticket_title) => ({ action: "created_ticket", ticket_id, ticket_title });

  for (const [type, metadata, isRoutine, late, result] of [
    [
      "memory_cleanup",
      { memory_ids_to_delete: [2, 4] },
      false,
      null,
      { action: "deleted_memories", count: 2, memory_ids: [2, 4] },
    ],
    ["refactor", {}, false, null, ticket(1, "Some refactor")],
    ["test_gap", {}, true, null, ticket(2, "Some test_gap")],
    ["task", {}, false, research, ticket(3, "Researched")],
    ["skill_proposal", {}, false, research, ticket(4, "Researched")],
    ["autonomous_task", {}, true, research, ticket(5, "Researched")],
    [
      "test_gap",
      { target_proposal_id: doomed.id },
      false,
      null,
      { action: "withdrew_proposal", target_proposal_id: 1, target_title: "Obsolete" },
    ],
  ]) {
    const proposal = await propose(type, metadata);
    expect(JSON.stringify(proposal)).not.toContain("Obsolete");
    const own = { proposal_id: proposal.id };
    const carryOut = () => worker.call(late ? "create_ticket_from_proposal" : "execute_proposal", { ...own, ...late });
    expect(await carryOut()).toMatchObject({
      success: false,
      code: "not_approved",
      message: "Can only execute approved proposals",
    });

    const decided = await reviewer.call("decide_proposal", { ...own, hash: proposal.hash, verdict: "approve" });
    expect(decided, type).toMatchObject(isRoutine ? { status: "approved" } : { code: "not_found" });
    if (!isRoutine) await world.approve(proposal);
    if (late)
      expect((await worker.call("execute_proposal", own)).message).toBe(
        "Use create_ticket_from_proposal to carry out this proposal.",
      );

    expect((await carryOut()).execution.result).toEqual(result);
    expect(await carryOut()).toMatchObject({
      code: "already_executed",
      message: "Proposal already executed",
      execution: { result },
    });
  }

  const column = (sql) => tracker.prepare(sql).pluck().all();
  expect(column("SELECT id FROM memories")).toEqual([1, 3]);
  expect(column("SELECT status FROM tickets")).toEqual(["draft", "backlog", "draft", "draft", "backlog"]);
  expect(column("SELECT evidence FROM tickets WHERE id = 1")[0]).toContain(link);
  expect(await world.get(doomed)).toMatchObject({ status: "withdrawn" });

  const { tools } = await scout.listTools();
  expect(tools.find(({ name }) => name === "memory_cleanup").inputSchema).toMatchObject({
    properties: { memory_ids_to_delete: { type: "array", items: { type: "integer" } } },
    required: ["memory_ids_to_delete"],
  });
  expect(await scout.call("memory_cleanup", { memory_ids_to_delete: [1], title: "Forget" })).toMatchObject({
    title: "Forget",
    status: "pending",
  });
  expect((await propose("nonsense")).message).toContain("Must be one of: memory_cleanup");
  tracker.close();
});

test("a withdrawal stays in its tenant, and goes stale once the other proposal is revised", async ({ world }) => {
  const other = await world.submit();
  const withdrawal = {
    target_system: { name: "inbox", operation: "withdraw" },
    action: { target_proposal_id: other.handle },
  };
  const north = await world.newAgent("north", { tenant: "north" });
  expect(await refusal(world.submit(withdrawal, north))).toMatchObject({ code: "invalid" });

  const { id } = await world.approved(withdrawal);
  await world.revise(other);
  expect(await refusal(executeProposal(world.store, world.editor, id, {}))).toMatchObject({ code: "stale" });
  expect(await world.get(other)).toMatchObject({ status: "pending" });
});
