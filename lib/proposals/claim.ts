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
  text,
} from "../core/fields";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import type { Reference } from "./reference";
import { runCommand } from "./run-command";

const DEFAULT_LEASE_SECONDS = 300;
const MAX_LEASE_SECONDS = 86_400;

const attestation = openObject({
  condition,
  passed: z.boolean(expecting("true or false")),
  detail: optional(text.max(1_000, "At most 1,000 characters.")),
});

const claimInput = closedObject({
  claim_id: id,
  hash: text.trim(),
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
  return runCommand(store, actor, reference, { type: "claim", claimId, hash, rechecks, leaseSeconds });
}
