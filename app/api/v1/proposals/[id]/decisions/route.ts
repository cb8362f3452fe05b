import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { decideProposal, decisionInput } from "@/lib/proposals/decide";

export const POST = operation(
  { id: "decide", summary: "Decide on one revision", body: decisionInput },
  proposalRoute(decideProposal),
);
