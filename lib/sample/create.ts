import type { Actor, Person } from "../core/actor";
import { SAMPLE_WORKSPACE } from "../core/view/list";
import { claimProposal } from "../proposals/claim";
import { decideProposal } from "../proposals/decide";
import { editFile } from "../proposals/files";
import { reportResult } from "../proposals/report";
import { submitProposal } from "../proposals/submit";
import type { Store } from "../store/store";
import { authenticate } from "../workspace/authenticate";
import { createKey } from "../workspace/keys";
import { allWorkspaces, createWorkspace } from "../workspace/workspaces";
import { connectBilling } from "./billing";
import { type Sample, samples, TEAM_NOTES } from "./envelopes";

/** Fills a workspace of its own through the same verbs as any caller. Null when the slug is already in use. */
export async function createSampleWorkspace(store: Store, creator: Person): Promise<string | null> {
  if ((await allWorkspaces(store)).some(({ slug }) => slug === SAMPLE_WORKSPACE)) return null;
  const { id: workspaceId } = await createWorkspace(store, creator, {
    slug: SAMPLE_WORKSPACE,
    name: "Sample workspace",
  });
  const admin = { ...creator, workspaceId };
  await connectBilling(store, admin);
  await editFile(store, admin, TEAM_NOTES);
  const agents = new Map<string, Actor>();

  for (const sample of samples(store.clock.now())) {
    // The keys are never shown, so nobody can use them afterwards.
    const agent =
      agents.get(sample.agent) ??
      (await authenticate(
        store,
        await createKey(store, admin, {
          agent: sample.agent,
          ...(sample.agent === "notes-agent" ? { scopes: ["files:propose"] } : { tenant: "northwind" }),
        }),
      ));
    agents.set(sample.agent, agent);
    await play(store, sample, agent, admin);
  }
  return SAMPLE_WORKSPACE;
}

async function play(store: Store, { envelope, story }: Sample, agent: Actor, admin: Person): Promise<void> {
  const { id, revision } = (await submitProposal(store, agent, JSON.stringify(envelope))).proposal;
  const { hash } = revision;
  if (!story) return;
  const verdict = story === "rejected" ? "reject" : "approve";
  await decideProposal(store, admin, id, { verdict, hash, reason: "Decided during set-up, as a sample." });
  if (story === "rejected") return;

  await claimProposal(store, agent, id, { claim_id: "sample", hash });
  const report =
    story === "executed"
      ? { outcome: "succeeded", result: { refund: "re_5510" } }
      : { outcome: "unknown", result: { error: "The request timed out." } };
  await reportResult(store, agent, id, { claim_id: "sample", ...report });
}
