import { z } from "zod";
import { type Actor, identityOf, sameIdentity } from "../core/actor";
import { numberBetween, optional, parseInput } from "../core/fields";
import { currentAttempt } from "../core/lifecycle/execution";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { idOf } from "../core/lifecycle/reference";
import { isWaiting } from "../core/lifecycle/waiting";
import { LIMITS } from "../core/limits";
import { SECOND } from "../core/time";
import type { Notice } from "../store/feed";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { getProposal } from "./get";
import { notePresence } from "./presence";

export const waitInput = z.object({ wait: optional(numberBetween(0, LIMITS.waitSeconds)) });

/** Whether someone else still has the next move. */
function isWaitingFor(proposal: Proposal, actor: Actor): boolean {
  const claimer = proposal.status === "executing" ? currentAttempt(proposal)?.by : undefined;
  return isWaiting(proposal) || (claimer !== undefined && !sameIdentity(claimer, identityOf(actor)));
}

function mayEndAccess({ type }: Notice): boolean {
  return /^(key\.r|token\.r|member\.(removed|role|password)|session\.ended)/.test(type);
}

/** Reads a proposal, holding the answer for up to `wait` seconds until the caller has something to do. */
export async function waitForProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
  signal?: AbortSignal,
): Promise<Loaded> {
  const { wait } = parseInput(waitInput, input);
  if (!wait) {
    const loaded = await getProposal(store, actor, reference);
    notePresence(store, actor, loaded.proposal, 0);
    return loaded;
  }

  const id = idOf(reference);
  let wake = () => {};
  let over = false;
  const end = () => {
    over = true;
    wake();
  };
  const unsubscribe = await store.feed.subscribe(actor.workspaceId, (notices) => {
    const own = notices.filter((notice) => notice.proposalId === id);
    // A reviewer's question is something to do.
    if (own.some(({ type, actorType }) => type === "proposal.commented" && actorType === "user")) end();
    else if (own.length > 0 || store.feed.draining || notices.some(mayEndAccess)) wake();
  });
  const endsAt = Date.now() + wait * SECOND;
  const timer = setTimeout(end, wait * SECOND);
  signal?.addEventListener("abort", end, { once: true });

  try {
    for (;;) {
      // Armed before reading, so that a change made during the read is not slept through.
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const isLastLook = over || store.feed.draining;
      const loaded = await getProposal(store, actor, id);
      const isOver = isLastLook || !isWaitingFor(loaded.proposal, actor);
      notePresence(store, actor, loaded.proposal, isOver ? 0 : endsAt - Date.now());
      if (isOver) return loaded;
      await woken;
    }
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}
