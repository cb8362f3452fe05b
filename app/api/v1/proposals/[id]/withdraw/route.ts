import { proposalRoute } from "@/lib/api/route";
import { withdrawProposal } from "@/lib/proposals/withdraw";

export const POST = proposalRoute(withdrawProposal);
