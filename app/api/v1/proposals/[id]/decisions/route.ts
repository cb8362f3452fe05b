import { proposalRoute } from "@/lib/api/route";
import { decideProposal } from "@/lib/proposals/decide";

export const POST = proposalRoute(decideProposal);
