import { expect } from "vitest";
import { ROUTES as ROUTE_TABLE } from "@/bin/generated/routes";
import { SCOPES } from "../core/actor";
import { editFile } from "../proposals/files";
import { BUILT_IN_TOOLS } from "../settings/tool-names";
import { refund } from "../testing/envelopes.js";
import { test } from "../testing/served";
import { workspaceOn } from "../testing/world";
import { createKey } from "../workspace/keys";
import { createToken } from "../workspace/tokens";
import { operationsIn } from "./operation";

const [PEOPLE, DECIDERS] = [
  ["viewer", "editor", "admin"],
  ["editor", "admin"],
];
const PROPOSERS = ["propose", "files:propose", "files:write"];
const READERS = [...PROPOSERS, "execute", "review"];
const EXECUTORS = [...PROPOSERS, "execute"];
const FILE_READERS = ["files:read", "files:propose", "files:write"];

const hash = `sha256:${"0".repeat(64)}`;
const PLAN = { summary: "A plan" };
const EDIT = { text: "a" };

/** Who gets past the door of each call, with a body that is valid. Written out, so that it is no copy of the code's table. */
const ROUTES = {
  propose: [["propose"], refund()],
  submitPlan: [["propose"], PLAN],
  invoke: [["propose"], {}],
  proposeFileEdit: [["files:propose", "files:write"], EDIT],
  listProposals: [[...PEOPLE, ...READERS]],
  getProposal: [[...PEOPLE, ...READERS]],
  listCapabilities: [[...PEOPLE, ...READERS]],
  getBundle: [[...PEOPLE, ...READERS, "audit:read"]],
  decide: [[...DECIDERS, "review"], { verdict: "approve", hash }],
  revise: [[...DECIDERS, ...PROPOSERS], { hash }],
  withdraw: [[...DECIDERS, ...PROPOSERS], { hash }],
  undo: [[...DECIDERS, ...PROPOSERS], {}],
  comment: [[...DECIDERS, ...PROPOSERS, "review"], { text: "a" }],
  recheck: [[...DECIDERS, ...EXECUTORS], {}],
  claim: [[...DECIDERS, ...EXECUTORS], { claim_id: "c", hash }],
  report: [[...DECIDERS, ...EXECUTORS], { claim_id: "c", outcome: "succeeded" }],
  execute: [[...DECIDERS, ...EXECUTORS], {}],
  settle: [[...DECIDERS, ...EXECUTORS], { rule: "a" }],
  resolve: [DECIDERS, { outcome: "failed", reason: "a" }],
  listFiles: [[...PEOPLE, ...FILE_READERS]],
  getFile: [[...PEOPLE, ...FILE_READERS]],
  exportAudit: [["admin", "audit:read"]],
  reportTargetResult: [[], { outcome: "succeeded" }],
};

/** Each tool is open to the agents that its route is. */
const MCP_TOOLS = {
  create_proposal: "propose",
  submit_plan: "submitPlan",
  get_proposal: "getProposal",
  list_proposals: "listProposals",
  revise_proposal: "revise",
  withdraw_proposal: "withdraw",
  comment_on_proposal: "comment",
  execute_proposal: "execute",
  claim_proposal: "claim",
  report_result: "report",
  decide_proposal: "decide",
  list_files: "listFiles",
  read_file: "getFile",
  propose_file_change: "proposeFileEdit",
};

async function credentialsIn({ store, operator }) {
  const all = {};
  for (const role of PEOPLE) all[role] = await createToken(store, operator, { email: `${role}@example.com` });
  for (const scope of SCOPES)
    all[scope] = await createKey(store, operator, { agent: scope.replace(":", "-"), scopes: [scope] });
  return all;
}

/** A proposal and a file that nobody in another workspace may learn of. */
async function hideSomething(world) {
  await world.approved(refund({ summary: "hush" }));
  await editFile(world.store, world.editor, { path: "hush.md", text: "hush" });
}

test("every route, against every role, every scope, nobody, and another workspace", async ({ api, world }) => {
  await hideSomething(world);
  const [own, foreign] = [await credentialsIn(world), await credentialsIn(await workspaceOn(world.store, "elsewhere"))];
  const guarded = operationsIn(ROUTE_TABLE).filter(({ isOpen }) => !isOpen);
  expect(guarded.map(({ id }) => id).sort()).toEqual(Object.keys(ROUTES).sort());

  for (const { id, method, path: template } of guarded) {
    const [allowed, body] = ROUTES[id];
    const call = `${method} ${template}`;
    const path = template
      .replace("{id}", "1")
      .replace("{path}", "hush.md")
      .replace("{workspace}", "default")
      .replace("{name}", "a");
    async function send(credential) {
      const response = await fetch(api.url + path, {
        method,
        body: JSON.stringify(body),
        headers: { authorization: `Bearer ${credential}` },
      });
      return { status: response.status, text: await response.text() };
    }

    const admitted = [];
    for (const [caller, credential] of Object.entries({ ...own, nobody: "cs_key_0" })) {
      const { status, text } = await send(credential);
      expect(status, `${call} as ${caller}`).toBeLessThan(500);
      if (status !== 401 && !text.includes('"code":"forbidden"')) admitted.push(caller);
    }
    expect(admitted.sort(), call).toEqual(allowed.toSorted());

    for (const [caller, credential] of Object.entries(foreign)) {
      // Its own workspace gets a number 1 too, so only the hidden words tell the two apart.
      expect((await send(credential)).text, `${call} as a foreign ${caller}`).not.toContain("hush");
    }
  }
  expect((await world.events({ id: 1 })).length).toBeGreaterThan(1);
  const foreignActs = await world.store.read.event.count({
    where: { workspaceId: { not: world.operator.workspaceId }, data: { contains: "hush" } },
  });
  expect(foreignActs).toBe(0);
});

test("every MCP tool, against every scope and another workspace", async ({ api, world }) => {
  await hideSomething(world);
  const [own, foreign] = [await credentialsIn(world), await credentialsIn(await workspaceOn(world.store, "elsewhere"))];
  expect(Object.keys(MCP_TOOLS).sort()).toEqual(BUILT_IN_TOOLS.toSorted());
  for (const role of PEOPLE) await expect(api.mcp(own[role])).rejects.toThrow("agent key");

  for (const scope of SCOPES) {
    const [agent, stranger] = [await api.mcp(own[scope]), await api.mcp(foreign[scope])];
    for (const [tool, route] of Object.entries(MCP_TOOLS)) {
      const [allowed, body] = ROUTES[route];
      const args = {
        ...body,
        ...(/^(get|rev|wit|com|exe|cla|rep|dec)/.test(tool) && { proposal_id: 1 }),
        ...(tool === "read_file" && { path: "hush.md" }),
      };
      const answerTo = (caller) => caller.call(tool, args).then(JSON.stringify, () => null);
      expect((await answerTo(agent)) !== null, `${tool} as ${scope}`).toBe(allowed.includes(scope));
      expect(String(await answerTo(stranger))).not.toContain("hush");
    }
  }
});
