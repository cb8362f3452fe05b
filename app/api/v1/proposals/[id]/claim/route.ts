import { proposalRoute } from "@/lib/api/route";
import { claimProposal } from "@/lib/proposals/claim";

export const POST = proposalRoute(claimProposal);
