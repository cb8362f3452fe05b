import { proposalRoute } from "@/lib/api/route";
import { settleProposal } from "@/lib/proposals/execute";

export const POST = proposalRoute(settleProposal);
