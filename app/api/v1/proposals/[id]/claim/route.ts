import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { claimInput, claimProposal } from "@/lib/proposals/claim";

export const POST = operation(
  { id: "claim", summary: "Claim an approved proposal, to carry it out", body: claimInput },
  proposalRoute(claimProposal),
);
