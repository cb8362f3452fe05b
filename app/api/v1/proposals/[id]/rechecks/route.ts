import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { recheckProposal } from "@/lib/proposals/recheck";

export const POST = operation(
  { id: "recheck", summary: "Run the server's re-checks now" },
  proposalRoute(recheckProposal),
);
