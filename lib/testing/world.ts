import { test as base } from "vitest";
import { bucketsIn, countsByStatus } from "../inbox/buckets";
import { claimProposal } from "../proposals/claim";
import { decideProposal } from "../proposals/decide";
import { getProposal } from "../proposals/get";
import { reportResult } from "../proposals/report";
import { reviseProposal } from "../proposals/revise";
import { submitProposal } from "../proposals/submit";
import { applySettings } from "../settings/versions";
import { Clock } from "../store/clock";
import { readConfig } from "../store/config";
import { openStore } from "../store/open";
import { present } from "../views/present";
import { authenticate } from "../workspace/authenticate";
import { createKey } from "../workspace/keys";
import { setMember } from "../workspace/members";
import { currentSnapshot } from "../workspace/snapshot";
import { operatorOf } from "../workspace/workspaces";
import { freshDatabase } from "./database.js";
import { refund } from "./envelopes.js";

export { refund };

class JumpingClock extends Clock {
  ahead = 0;
  now() {
    return super.now() + this.ahead;
  }
}

/** A workspace with one person in each role, a second Editor, an agent, and shorthands for the real verbs. */
export async function workspaceOn(store, slug) {
  const operator = await operatorOf(store, slug);
  const view = async (loaded) => JSON.parse(await present(store, operator, await loaded));

  async function person(email, role) {
    await setMember(store, operator, { email, role });
    return { type: "user", door: "browser", workspaceId: operator.workspaceId, email, role, credential: null };
  }
  async function newAgent(name, options = {}) {
    return authenticate(store, await createKey(store, operator, { agent: name, ...options }));
  }

  const admin = await person("admin@example.com", "admin");
  const editor = await person("editor@example.com", "editor");
  const colleague = await person("colleague@example.com", "editor");
  const viewer = await person("viewer@example.com", "viewer");
  const agent = await newAgent("bot");

  const textOf = (envelope) => (typeof envelope === "string" ? envelope : JSON.stringify(envelope));
  const submit = (envelope = refund(), by = agent) => view(submitProposal(store, by, textOf(envelope)));
  const decide = ({ id, hash }, verdict, by = editor, reason = undefined) =>
    view(decideProposal(store, by, id, { verdict, hash, reason }));
  const approve = (proposal, by = editor) => decide(proposal, "approve", by);
  const claim = ({ id, hash }, fields = {}, by = agent) =>
    view(claimProposal(store, by, id, { claim_id: "c1", hash, ...fields }));

  return {
    ...{
      store,
      operator,
      admin,
      editor,
      colleague,
      viewer,
      agent,
      person,
      newAgent,
      view,
      submit,
      decide,
      approve,
      claim,
    },
    approved: async (envelope = refund()) => approve(await submit(envelope)),
    get: ({ id }, by = admin) => view(getProposal(store, by, id)),
    revise: ({ id, hash }, envelope = undefined, by = agent) => view(reviseProposal(store, by, id, { hash, envelope })),
    report: ({ id }, outcome, fields = {}, by = agent) =>
      view(reportResult(store, by, id, { claim_id: "c1", outcome, ...fields })),
    async settings(settings) {
      const applied = await applySettings(store, operator, { text: textOf(settings) });
      // As authenticating an agent's next request would.
      await currentSnapshot(store, operator.workspaceId);
      return applied;
    },
    counts: async () => countsByStatus(await bucketsIn(store, operator.workspaceId)),
    async events({ id }) {
      const rows = await store.read.event.findMany({
        where: { workspaceId: operator.workspaceId, proposalId: id },
        orderBy: { seq: "asc" },
      });
      return rows.map(({ type }) => type.replace("proposal.", ""));
    },
  };
}

export const test = base.extend({
  async database({}, use) {
    const database = await freshDatabase();
    await use(database);
    await database.remove();
  },
  async world({ database }, use) {
    const clock = new JumpingClock();
    const stores = [];
    /** Another node on the same database. */
    async function openNode() {
      stores.push(await openStore(readConfig(database.env), clock));
      return stores.at(-1);
    }
    const jump = (milliseconds) => {
      clock.ahead += milliseconds;
    };
    await use({ ...(await workspaceOn(await openNode(), "default")), jump, openNode });
    for (const store of stores) await store.close();
  },
});

/** The refusal that a call ends in, flattened for matching. It fails if the call succeeds. */
export async function refusal(call) {
  try {
    await (typeof call === "function" ? call() : call);
  } catch (error) {
    if (!error.details) throw error;
    return { code: error.code, message: error.message, ...error.details };
  }
  throw new Error("The call was not refused");
}
