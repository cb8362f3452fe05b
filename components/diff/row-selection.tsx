import { createContext, use } from "react";

export interface RowSelection {
  /** The rows on screen that this reviewer has unticked, by name. */
  unticked: ReadonlySet<string>;
  isLocked: boolean;
  set(names: string[], included: boolean): void;
}

export const RowSelectionContext = createContext<RowSelection | null>(null);

/** Null where rows cannot be left out. */
export const useRowSelection = () => use(RowSelectionContext);
