import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { withdrawalInput, withdrawProposal } from "@/lib/proposals/withdraw";

export const POST = operation(
  { id: "withdraw", summary: "Withdraw", body: withdrawalInput },
  proposalRoute(withdrawProposal),
);
