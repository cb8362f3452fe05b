import { proposalRoute } from "@/lib/api/route";
import { reviseProposal } from "@/lib/proposals/revise";

export const POST = proposalRoute(reviseProposal);
