import { proposalRoute } from "@/lib/api/route";
import { undoProposal } from "@/lib/proposals/undo";

export const POST = proposalRoute(undoProposal);
