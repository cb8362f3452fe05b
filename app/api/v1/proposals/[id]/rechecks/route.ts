import { proposalRoute } from "@/lib/api/route";
import { recheckProposal } from "@/lib/proposals/recheck";

export const POST = proposalRoute(recheckProposal);
