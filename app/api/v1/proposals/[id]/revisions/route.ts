import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { reviseProposal, revisionInput } from "@/lib/proposals/revise";

export const POST = operation(
  { id: "revise", summary: "Revise, restage or renew", body: revisionInput },
  proposalRoute(reviseProposal),
);
