import { createContext, type ReactNode, use, useState } from "react";
import type { ProposalView } from "@/lib/core/view/detail";

interface Selection {
  /** Positions in the proposal's `changes`. */
  leftOut: ReadonlySet<number>;
  set(positions: number[], isIncluded: boolean): void;
}

const SelectionContext = createContext<Selection | null>(null);

/** Null where rows cannot be left out. */
export const useRowSelection = () => use(SelectionContext);

interface Props {
  proposal: ProposalView | undefined;
  isLocked: boolean;
  children: ReactNode;
}

/** Which rows the reviewer has unticked. It belongs to one revision, and starts afresh with the next. */
export function RowSelection({ proposal, isLocked, children }: Props) {
  const [state, setState] = useState({ hash: "", leftOut: new Set<number>() });
  const isOpen = proposal?.status === "pending" && proposal.changes.length > 1 && !isLocked;
  const leftOut = state.hash === proposal?.hash ? state.leftOut : new Set<number>();

  function set(positions: number[], isIncluded: boolean) {
    const next = new Set(leftOut);
    for (const position of positions) next[isIncluded ? "delete" : "add"](position);
    setState({ hash: proposal?.hash ?? "", leftOut: next });
  }
  return <SelectionContext value={isOpen ? { leftOut, set } : null}>{children}</SelectionContext>;
}
