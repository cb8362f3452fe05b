import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { executeProposal, executionInput } from "@/lib/proposals/execute";

export const POST = operation(
  { id: "execute", summary: "Have the server run it", body: executionInput },
  proposalRoute(executeProposal),
);
