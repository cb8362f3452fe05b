import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { settlementInput, settleProposal } from "@/lib/proposals/execute";

export const POST = operation(
  { id: "settle", summary: "Run it if a rule now settles it", body: settlementInput },
  proposalRoute(settleProposal),
);
