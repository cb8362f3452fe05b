import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { undoInput, undoProposal } from "@/lib/proposals/undo";

export const POST = operation(
  { id: "undo", summary: "Propose the inverse", body: undoInput, creates: true },
  proposalRoute(undoProposal),
);
