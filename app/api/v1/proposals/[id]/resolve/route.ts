import { proposalRoute } from "@/lib/api/route";
import { resolveProposal } from "@/lib/proposals/resolve";

export const POST = proposalRoute(resolveProposal);
