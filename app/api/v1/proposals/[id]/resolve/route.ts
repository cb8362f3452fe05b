import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { resolutionInput, resolveProposal } from "@/lib/proposals/resolve";

export const POST = operation(
  { id: "resolve", summary: "Settle an unknown outcome, or mark a plan done", body: resolutionInput },
  proposalRoute(resolveProposal),
);
