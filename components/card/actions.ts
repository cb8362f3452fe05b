import type { ReactNode } from "react";
import type { Action, FormAction } from "@/lib/core/action-result";
import type { Status } from "@/lib/core/lifecycle/status";
import type { BulkItem, BulkMove, BulkResult } from "@/lib/core/view/bulk";
import type { Card } from "@/lib/core/view/card";

type Input = { id: number } & Record<string, unknown>;

export interface Saved {
  id: number;
  status: Status;
  hash: string;
  /** Why "save and approve" only saved. */
  notApproved?: string;
}

/** The server actions that a card needs, which the page binds to its workspace. */
export interface ProposalActions {
  decide: Action<Input, Saved>;
  chooseRows: Action<Input, Saved>;
  revise: Action<Input & { hash: string; envelope?: string; approve?: boolean }, Saved>;
  resolve: Action<Input, Saved>;
  withdraw: Action<Input, Saved>;
  comment: Action<Input, Saved>;
  recheck: Action<Input, Saved>;
  execute: Action<Input & { args?: string }, Saved>;
  undo: Action<Input, Saved>;
  bulk: Action<{ move: BulkMove; items: (BulkItem & { leave_out?: number[] })[]; reason: unknown }, BulkResult[]>;
  noteSeen: Action<Input>;
}

export type OnDone = (message: string, options: { moveOn: boolean; hash: string }) => void;

/** What a card needs of the inbox around it. */
export interface Surroundings {
  actions: ProposalActions;
  /** False while the keys for deciding are not this card's. */
  hasKeys: boolean;
  /** The address changes a moment before the screen does. */
  isStillOpen(): boolean;
  tell(message: string): void;
  onMoveOn(): void;
  onBack(): void;
}

/** What each move's dialog is given. */
export interface Asked {
  card: Card;
  /** What has happened since it opened. */
  news: ReactNode;
  isBlocked: boolean;
  send: FormAction<Saved>;
  onClose(): void;
}
