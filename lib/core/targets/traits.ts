/** What a kind of target can do. Code outside a kind's folder goes by these, and never by the kind's name. */
export interface KindTraits {
  /** Null where the server reads nothing, and the diff is the agent's word. */
  reads: {
    /** Completes "Read from the …". */
    from: string;
    /** What the re-check `record_unchanged` means for it. */
    unchanged: string;
    /** The button that reads a stale proposal again. */
    again: string;
    /** The diff holds all that the action does, so the card need not repeat it. */
    showsAction: boolean;
  } | null;
  /** Completes "Approve and …". */
  verb: string;
  /** A commit leaves a receipt in the target, which settles an outcome that is unknown. */
  keepsReceipts: boolean;
  canUndo: boolean;
  canLeaveOut: boolean;
  /** A re-check source can put queries to it. */
  answersQueries: boolean;
  /** What a rule settles has run by the time that its submission is answered. */
  runsBeforeAnswering: boolean;
}
