import { z } from "zod";
import type { Actor } from "../core/actor";
import { condition } from "../core/envelope/schema";
import {
  closedObject,
  expecting,
  id,
  listOf,
  numberBetween,
  openObject,
  optional,
  parseInput,
  revisionHash,
  text,
} from "../core/fields";
import { requireExecutor } from "../core/lifecycle/claim";
import type { Finding } from "../core/lifecycle/finding";
import type { Reference } from "../core/lifecycle/reference";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { askSources, sourcedRechecks } from "../execution/sources";
import type { Store } from "../store/store";
import { recentSnapshot } from "../workspace/snapshot";
import { runCommand } from "../writer/run-command";
import { loadProposal } from "./get";

const DEFAULT_LEASE_SECONDS = 300;
const MAX_LEASE_SECONDS = 86_400;

const attestation = openObject({
  condition,
  passed: z.boolean(expecting("true or false")),
  detail: optional(text.max(1_000, "At most 1,000 characters.")),
});

export const claimInput = closedObject({
  claim_id: id,
  hash: revisionHash,
  // Rules may add as many again as an envelope can hold.
  rechecks: optional(listOf(attestation, 2 * LIMITS.rechecks)),
  lease_seconds: optional(numberBetween(1, MAX_LEASE_SECONDS)),
});

export async function claimProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "execute");
  const {
    claim_id: claimId,
    hash,
    rechecks = [],
    lease_seconds: leaseSeconds = DEFAULT_LEASE_SECONDS,
  } = parseInput(claimInput, input);
  const findings = await askSourcesFirst(store, actor, reference, hash);
  return runCommand(store, actor, reference, { type: "claim", claimId, hash, rechecks, findings, leaseSeconds });
}

/**
 * The writer refuses a claim whose sourced re-checks are not all answered, so skipping them here can never
 * pass one.
 */
async function askSourcesFirst(store: Store, actor: Actor, reference: Reference, hash: string): Promise<Finding[]> {
  if ((await recentSnapshot(store, actor.workspaceId)).policy.sources.size === 0) return [];
  const loaded = await loadProposal(store, actor, reference);
  requireExecutor(actor, loaded.proposal);
  const rechecks = sourcedRechecks(loaded);
  if (loaded.proposal.status !== "approved" || loaded.proposal.revision.hash !== hash || rechecks.length === 0) {
    return [];
  }
  return askSources(store, loaded, rechecks);
}
