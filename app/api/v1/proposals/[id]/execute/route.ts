import { proposalRoute } from "@/lib/api/route";
import { executeProposal } from "@/lib/proposals/execute";

export const POST = proposalRoute(executeProposal);
