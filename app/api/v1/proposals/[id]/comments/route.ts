import { proposalRoute } from "@/lib/api/route";
import { commentOnProposal } from "@/lib/proposals/comment";

export const POST = proposalRoute(commentOnProposal);
