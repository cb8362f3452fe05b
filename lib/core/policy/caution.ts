import { spellOutHidden } from "../view/hidden-characters";
import { riskRank } from "./outcome";

/** Why an approval takes a confirmation of its own, and so is never part of a bulk approval. */
export function whyCautious({ risk, reversible }: { risk: string; reversible: boolean | null }): string | null {
  const reasons = [
    riskRank(risk) > riskRank("review") &&
      (risk === "sensitive" ? "is sensitive" : `has the risk “${spellOutHidden(risk)}”`),
    reversible === false && "cannot be undone",
  ].filter(Boolean);
  return reasons.length > 0 ? `This action ${reasons.join(" and ")}.` : null;
}
