import type { Actor } from "../actor";
import { LIMITS } from "../limits";
import { Refusal } from "../refusal";
import { catchUp, needsReclassifying } from "./catch-up";
import { type Claim, claim } from "./claim";
import { type Decide, decide } from "./decide";
import { by, type Context, Draft } from "./draft";
import { type Checked, checked, type Defer, defer, type Settle, type Start, settle, start } from "./execute";
import type { Finish } from "./finish";
import { finish } from "./finish";
import { refuse, refuseForStatus, requireAccess, requireHash, requireOwnership, requireStatus } from "./guards";
import type { Proposal } from "./proposal";
import { type Report, report } from "./report";
import type { Resend } from "./resend";
import { resend } from "./resend";
import type { Resolve } from "./resolve";
import { resolve } from "./resolve";
import type { Restored } from "./restored";
import { restored } from "./restored";
import { type Revise, revise } from "./revise";
import type { ChooseRows } from "./row-choices";
import { chooseRows } from "./row-choices";
import type { Status } from "./status";
import { canMove } from "./status";
import { markCallback } from "./waiting";

interface Withdraw {
  type: "withdraw";
  reason?: string | undefined;
  hash?: string | undefined;
}

interface Comment {
  type: "comment";
  text: string;
}

type Step =
  | Decide
  | ChooseRows
  | Revise
  | Claim
  | Report
  | Resolve
  | Withdraw
  | Comment
  | Start
  | Finish
  | Resend
  | Restored
  | Defer
  | Checked
  | Settle
  | { type: "catch_up" };

export type Command = Step & {
  /** The status that the caller saw. With any other, someone else has acted first, and the command is refused. */
  ifStatus?: Status | undefined;
};

/**
 * The whole lifecycle, as a pure function. What the draft records stands even beside a refusal:
 * a late approval is refused, and the expiry that it uncovered is kept.
 */
export function advance(proposal: Proposal, actor: Actor, command: Command, context: Context) {
  const draft = new Draft(proposal, context);
  // Catching up would call an approval expired, and so not run, when it may have run since the backup.
  if (command.type !== "restored" && !context.policy.isUnreadable) catchUp(draft);
  try {
    requireStatus(draft.proposal, actor, command.ifStatus);
    run(draft, actor, command.type, command);
    return { draft, refusal: null };
  } catch (error) {
    if (error instanceof Refusal) return { draft, refusal: error };
    throw error;
  } finally {
    markCallback(draft, proposal);
  }
}

/** Whether `advance` will ask its context for `stored`. */
export function needsStoredFacts(proposal: Proposal, command: Command["type"], context: Context): boolean {
  if (command === "restored") return false;
  if (command === "resend") return proposal.policy.version !== context.policy.version;
  return command === "settle" || needsReclassifying(proposal, context);
}

type Commands = { [One in Step as One["type"]]: One };

const HANDLERS: { [Type in keyof Commands]: (draft: Draft, actor: Actor, command: Commands[Type]) => void } = {
  decide,
  choose_rows: chooseRows,
  revise,
  claim,
  report,
  resolve,
  withdraw,
  comment,
  start,
  finish,
  resend,
  restored,
  defer,
  checked,
  settle,
  catch_up: () => {},
};

function run<Type extends keyof Commands>(draft: Draft, actor: Actor, type: Type, command: Commands[Type]): void {
  HANDLERS[type](draft, actor, command);
}

function withdraw(draft: Draft, actor: Actor, { reason, hash }: Withdraw): void {
  const { proposal } = draft;
  if (actor.type !== "system") requireOwnership(actor, "withdraw", proposal);
  if (hash) requireHash(proposal, hash);
  if (proposal.status === "withdrawn") return;
  if (!canMove(proposal.status, "withdrawn")) throw refuseForStatus(proposal);
  draft.move("withdrawn", "proposal.withdrawn", by(actor), { reason: reason ?? null });
}

function comment(draft: Draft, actor: Actor, { text }: Comment): void {
  const { proposal } = draft;
  requireAccess(actor, "comment", proposal);
  if (proposal.comments >= LIMITS.comments) {
    throw refuse(proposal, "too_large", `A proposal takes at most ${LIMITS.comments} comments.`);
  }
  draft.update({ comments: proposal.comments + 1 });
  draft.record("proposal.commented", by(actor), { text });
}
