import type { Action } from "@/lib/core/action-result";
import type { Status } from "@/lib/core/lifecycle/status";
import type { BulkItem, BulkMove, BulkResult } from "@/lib/core/view/bulk";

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
