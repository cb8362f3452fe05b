import { useDraft } from "../data/use-draft";

/** An edit of a proposal's action that has not been saved. */
export interface EditDraft {
  /** The revision that it was begun on. */
  revision: number;
  /** As JSON, what was edited before the last switch between the form and JSON. Null for the proposal's own action. */
  base: string | null;
  /** By each field's label. */
  typed: [label: string, text: string][];
}

export const useEditDraft = (id: number) => useDraft<EditDraft>(`edit ${id}`);
